"""Limited-memory BFGS (Nocedal and Wright, 2006, section 7.2)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import minitorch as torch
from minitorch import Tensor

from ._line_search import LineSearch, Point
from .optimizer import Optimizer, Params, State, checked

Closure = Callable[[], Any]


class LBFGS(Optimizer):
    """A quasi-Newton method, which estimates the curvature from its last `history_size` moves.

    One `step` makes up to `max_iter` moves, and calls its closure for each. All the parameters form
    one vector, so there is one group. The state has PyTorch's keys, so either library can load it.
    """

    def __init__(
        self,
        params: Params,
        lr: float = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        defaults = checked(
            "LBFGS",
            lr=lr,
            max_iter=max_iter,
            max_eval=max_eval,
            tolerance_grad=tolerance_grad,
            tolerance_change=tolerance_change,
            history_size=history_size,
            line_search_fn=line_search_fn,
        )
        super().__init__(params, defaults)
        if len(self.param_groups) != 1:
            raise ValueError(f"LBFGS: got {len(self.param_groups)} groups.\nExpected one.")

    def step(self, closure: Closure) -> Any:  # type: ignore[override]
        """Returns the loss from before the first move."""
        (group,) = self.param_groups
        if group["line_search_fn"] not in (None, "strong_wolfe"):
            raise RuntimeError(
                f"LBFGS: line_search_fn is {group['line_search_fn']!r}.\n"
                "Expected None or 'strong_wolfe'."
            )
        state = self.state[group["params"][0]]
        state.setdefault("n_iter", 0)
        limit = state.setdefault("func_evals", 0) + group["max_eval"]
        with torch.no_grad():
            first_loss, grad = self._evaluate(closure, state)
            loss = float(first_loss)
            for moves_left in reversed(range(group["max_iter"])):
                if grad.abs().max() <= group["tolerance_grad"]:
                    break
                direction = self._choose_move(state, loss, grad)
                start = Point(0, loss, grad, float(grad.dot(direction)))
                if start.slope > -group["tolerance_change"]:
                    break
                if group["line_search_fn"]:
                    state["t"], loss, grad, _ = self._search(closure, state, start, limit)
                self._move(direction, state["t"])
                if not moves_left:
                    break
                if not group["line_search_fn"]:
                    new_loss, grad = self._evaluate(closure, state)
                    loss = float(new_loss)
                tolerance = group["tolerance_change"]
                has_settled = abs(loss - start.loss) < tolerance
                has_stopped = (direction * state["t"]).abs().max() <= tolerance
                if state["func_evals"] >= limit or has_settled or has_stopped:
                    break
        return first_loss

    def _evaluate(self, closure: Closure, state: State) -> tuple[Any, Tensor]:
        """Returns the loss, and all the gradients as one vector."""
        with torch.enable_grad():
            loss = closure()
        state["func_evals"] += 1
        grads = [torch.zeros_like(it) if it.grad is None else it.grad for it in self._parameters()]
        return loss, torch.cat([_as_real(it).reshape(-1) for it in grads])

    def _move(self, direction: Tensor, distance: float) -> None:
        parameters = [_as_real(it) for it in self._parameters()]
        pieces = direction.split([it.numel() for it in parameters])
        for parameter, piece in zip(parameters, pieces, strict=True):
            parameter.add_(piece.view(parameter.shape), alpha=distance)

    def _choose_move(self, state: State, loss: float, grad: Tensor) -> Tensor:
        """Sets the state's direction `d` and distance `t`, and returns the direction."""
        group = self.param_groups[0]
        distance = float(group["lr"])
        if state["n_iter"] == 0:
            state.update(old_dirs=[], old_stps=[], ro=[], H_diag=1)
            distance *= min(1, 1 / float(grad.abs().sum()))
        else:
            move, change = state["d"] * state["t"], grad - state["prev_flat_grad"]
            _remember(state, move, change, group["history_size"])
        direction = _times_inverse_hessian(state, -grad)
        state.update(d=direction, t=distance, prev_flat_grad=grad, prev_loss=loss)
        state["n_iter"] += 1
        return direction

    def _search(self, closure: Closure, state: State, start: Point, limit: int) -> Point:
        direction = state["d"]
        originals = [parameter.clone() for parameter in self._parameters()]

        def evaluate(distance: float) -> Point:
            self._move(direction, distance)
            loss, grad = self._evaluate(closure, state)
            for parameter, original in zip(self._parameters(), originals, strict=True):
                parameter.copy_(original)
            return Point(distance, float(loss), grad, float(grad.dot(direction)))

        search = LineSearch(evaluate, start, budget=limit - state["func_evals"])
        return search.find(state["t"], float(direction.abs().max()))


def _as_real(x: Tensor) -> Tensor:
    return torch.view_as_real(x) if x.is_complex() else x


def _remember(state: State, move: Tensor, change: Tensor, count: int) -> None:
    """Adds a move and the gradient's change over it, unless the loss does not curve upward there."""
    curvature = change.dot(move)
    if curvature > 1e-10:
        for key, item in [("old_stps", move), ("old_dirs", change), ("ro", 1 / curvature)]:
            state[key] = [*state[key], item][-count:]
        state["H_diag"] = curvature / change.dot(change)


def _times_inverse_hessian(state: State, vector: Tensor) -> Tensor:
    """The two-loop recursion, which never forms the matrix. It reads nothing back to the host."""
    history: list[tuple[Tensor, Tensor, Tensor]] = list(
        zip(state["old_stps"], state["old_dirs"], state["ro"], strict=True)
    )
    weights: list[Tensor] = []
    for move, change, inverse_curvature in reversed(history):
        weights.append(move.dot(vector) * inverse_curvature)
        vector = vector - weights[-1] * change
    scale: Tensor | float = state["H_diag"]
    vector = vector * scale
    for move, change, inverse_curvature in history:
        vector = vector + (weights.pop() - change.dot(vector) * inverse_curvature) * move
    return vector
