//! Draws one request of a warp: which sectors it fetches, or which banks it queues at.

use std::fmt;
use std::ops::Range;

use super::warp_access::{BANKS, SECTOR_BYTES, distinct, passes};
use super::{Space, WarpAccess};
use crate::LANES;

/// A picture is 400 wide: a margin, and then 32 cells.
const MARGIN: f64 = 8.0;
const CELL: f64 = 12.0;
const LANES_TOP: f64 = 40.0;
const MEMORY_TOP: f64 = 112.0;

impl WarpAccess {
    /// One sentence on what it costs.
    fn summary(&self) -> String {
        let what = format!("{} {}", self.space, self.operation);
        let counted = |count: u64, one: &str, many: &str| {
            format!("{count} {}", if count == 1 { one } else { many })
        };
        if self.space == Space::Global {
            let (sectors, used) = (
                self.traffic().sectors,
                distinct(&self.offsets, self.bytes).count() as u64 * self.bytes,
            );
            return format!(
                "{what}: {}, {used} of {} bytes used",
                counted(sectors, "sector", "sectors"),
                sectors * SECTOR_BYTES
            );
        }
        let lanes = self.worst_phase();
        let passes = counted(passes(&self.offsets[lanes.clone()]), "pass", "passes");
        format!(
            "{what}: lanes {} to {} take {passes}",
            lanes.start,
            lanes.end - 1
        )
    }

    /// The lanes that shared memory serves together and that conflict most.
    fn worst_phase(&self) -> Range<usize> {
        let count = self.lanes_per_phase();
        let phases = (0..LANES).step_by(count).map(|first| first..first + count);
        phases
            .rev()
            .max_by_key(|lanes| passes(&self.offsets[lanes.clone()]))
            .unwrap_or(0..LANES)
    }

    /// How many different words those lanes want from each bank.
    fn words_in_banks(&self) -> [usize; BANKS] {
        let mut words = [0; BANKS];
        for first in distinct(&self.offsets[self.worst_phase()], 4) {
            (first..first + self.bytes.div_ceil(4))
                .for_each(|word| words[word as usize % BANKS] += 1);
        }
        words
    }

    /// Draws it as an SVG image. The image is grey, which reads on light and on dark, and has the
    /// classes by which the book colours its figures.
    pub fn svg(&self) -> String {
        let mut svg = Svg::default();
        svg.text(MARGIN, 10.0, "bold", &self.summary());
        svg.text(MARGIN, LANES_TOP - 9.0, "small muted", "lane 0");
        svg.text(400.0 - MARGIN, LANES_TOP - 9.0, "small muted end", "31");
        let (targets, bottom) = match self.space {
            Space::Global => self.draw_sectors(&mut svg),
            Space::Shared => self.draw_banks(&mut svg),
        };
        for (lane, target) in targets.into_iter().enumerate() {
            let x = MARGIN + CELL * lane as f64;
            svg.rect(
                [x + 1.0, LANES_TOP, CELL - 2.0, CELL],
                if target.is_some() {
                    "box blue"
                } else {
                    "line muted"
                },
            );
            if let Some(target) = target {
                let (x, y) = (x + CELL / 2.0, LANES_TOP + CELL);
                svg.0 += &format!(
                    "  <path class=\"line blue\" d=\"M{x} {y}L{target:.1} {MEMORY_TOP}\"/>\n"
                );
            }
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 400 {}\" role=\"img\" aria-label=\"A warp's {}.\" \
             color=\"gray\" fill=\"none\" stroke=\"currentColor\" font-family=\"sans-serif\" font-size=\"12\">\n{}</svg>\n",
            bottom + 20.0,
            self.summary(),
            svg.0
        )
    }

    /// Returns where each lane's line ends, and the height of the last label.
    fn draw_sectors(&self, svg: &mut Svg) -> ([Option<f64>; LANES], f64) {
        let sectors: Vec<u64> = distinct(&self.offsets, SECTOR_BYTES).collect();
        let pitch = CELL * LANES as f64 / sectors.len().max(4) as f64;
        let byte = (pitch - 3.0) / SECTOR_BYTES as f64;
        let x = |offset: u64| {
            let index = sectors.partition_point(|&sector| sector < offset / SECTOR_BYTES);
            MARGIN + 1.5 + pitch * index as f64 + byte * (offset % SECTOR_BYTES) as f64
        };
        for sector in &sectors {
            svg.rect(
                [x(sector * SECTOR_BYTES), MEMORY_TOP, pitch - 3.0, 20.0],
                "box orange",
            );
        }
        let width = byte * self.bytes as f64;
        for element in distinct(&self.offsets, self.bytes) {
            svg.rect(
                [
                    x(element * self.bytes) + width * 0.05,
                    MEMORY_TOP + 3.0,
                    width * 0.9,
                    14.0,
                ],
                "solid blue",
            );
        }
        svg.text(
            MARGIN,
            MEMORY_TOP + 32.0,
            "small muted",
            "32-byte sectors fetched; solid bytes are used",
        );
        (
            self.offsets.map(|offset| Some(x(offset?) + width / 2.0)),
            MEMORY_TOP + 24.0,
        )
    }

    fn draw_banks(&self, svg: &mut Svg) -> ([Option<f64>; LANES], f64) {
        let words = self.words_in_banks();
        let deepest = words.into_iter().max().unwrap_or(0).max(1) as f64;
        let (top, step) = (MEMORY_TOP + CELL + 2.0, (96.0 / deepest).min(CELL));
        for (bank, count) in words.into_iter().enumerate() {
            let x = MARGIN + CELL * bank as f64 + 1.0;
            svg.rect([x, MEMORY_TOP, CELL - 2.0, CELL], "box orange");
            for pass in 0..count {
                let class = if pass == 0 { "solid blue" } else { "solid red" };
                svg.rect([x, top + step * pass as f64, CELL - 2.0, step - 1.0], class);
            }
        }
        let bottom = top + step * deepest;
        svg.text(
            MARGIN,
            bottom + 12.0,
            "small muted",
            "32 banks, and the words that queue at each",
        );
        let lanes = self.worst_phase();
        let target = |lane: usize| {
            let bank = self.offsets[lane].filter(|_| lanes.contains(&lane))? / 4 % BANKS as u64;
            Some(MARGIN + CELL * (bank as f64 + self.bytes.div_ceil(4) as f64 / 2.0))
        };
        (std::array::from_fn(target), bottom + 4.0)
    }
}

/// Shapes carry both a class, for the book, and the attributes that stand in for it elsewhere.
#[derive(Default)]
struct Svg(String);

impl Svg {
    const FILLED: &str = " fill=\"currentColor\" stroke=\"none\"";

    fn rect(&mut self, [x, y, width, height]: [f64; 4], class: &str) {
        let paint = if class.starts_with("solid") {
            Self::FILLED
        } else {
            ""
        };
        self.0 += &format!(
            "  <rect class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"{paint}/>\n"
        );
    }

    fn text(&mut self, x: f64, y: f64, class: &str, text: &str) {
        let anchor = if class.ends_with("end") {
            " text-anchor=\"end\""
        } else {
            ""
        };
        self.0 += &format!(
            "  <text class=\"{class}\" x=\"{x}\" y=\"{y}\"{anchor}{}>{text}</text>\n",
            Self::FILLED
        );
    }
}

/// The same picture in characters: each sector with a `#` for each word used, or each bank with the
/// number of words that queue at it.
impl fmt::Display for WarpAccess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  {}", self.summary())?;
        if self.space == Space::Shared {
            for (half, words) in self.words_in_banks().chunks(BANKS / 2).enumerate() {
                let banks: String = (0..words.len())
                    .map(|at| format!("{:3}", half * words.len() + at))
                    .collect();
                let words: String = words
                    .iter()
                    .map(|&it| {
                        if it == 0 {
                            "  .".to_owned()
                        } else {
                            format!("{it:3}")
                        }
                    })
                    .collect();
                write!(f, "\n    bank {banks}\n    words{words}")?;
            }
            return Ok(());
        }
        let is_used = |word: u64| {
            self.offsets
                .iter()
                .flatten()
                .any(|&at| (at / 4..(at + self.bytes).div_ceil(4)).contains(&word))
        };
        for (index, sector) in distinct(&self.offsets, SECTOR_BYTES).enumerate() {
            let words: String = (8 * sector..8 * sector + 8)
                .map(|word| if is_used(word) { '#' } else { '.' })
                .collect();
            write!(f, "{}{words}|", if index % 8 == 0 { "\n    |" } else { "" })?;
        }
        Ok(())
    }
}
