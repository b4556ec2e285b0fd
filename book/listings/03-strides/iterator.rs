struct Halves {
    value: usize,
}

impl Iterator for Halves {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.value == 0 {
            return None;
        }
        let current = self.value;
        self.value /= 2;
        Some(current)
    }
}

fn main() {
    let all: Vec<usize> = Halves { value: 20 }.collect();
    println!("{all:?}");
}
