//! A bar for each pool in each setting: its speed over the reference networks, against serial.

use crate::results::{Results, speed_up};
use crate::row::Basis;
use crate::row::Contender::{self, ForkUnion, Highway, OpenMp, Ours, Serial, Tbb, Upstream};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::error::Error;
use std::path::Path;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const BARS: [(Contender, RGBColor); 6] = [
    (Ours, RGBColor(213, 94, 0)),
    (Upstream, RGBColor(0, 114, 178)),
    (OpenMp, RGBColor(86, 180, 233)),
    (Tbb, RGBColor(0, 158, 115)),
    (ForkUnion, RGBColor(204, 121, 167)),
    (Highway, RGBColor(153, 153, 153)),
];
/// Of a setting's width of 1.
const BAR_WIDTH: f64 = 0.145;
const LEGEND_WIDTH: f64 = 0.8;

pub fn draw(path: &Path, settings: &[(&str, Vec<&Results>)]) -> Result<(), Box<dyn Error>> {
    let speed = |who, all: &[&Results]| {
        speed_up(all.iter().map(|results| results.ratio(who, "mean", Basis::One(Serial))))
    };
    let speeds = settings.iter().flat_map(|(_, all)| BARS.map(|(who, _)| speed(who, all)));
    let top = 1.1 * speeds.flatten().fold(1.0, f64::max);
    let across = -0.5..settings.len() as f64 - 0.5 + LEGEND_WIDTH;
    let font = |size| TextStyle::from(("sans-serif", size));

    let page = SVGBackend::new(path, (1220, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption("Speed on XNNPACK networks, with no pool at 1 (higher is better)", font(22))
        .margin(12)
        .x_label_area_size(28)
        .y_label_area_size(36)
        .build_cartesian_2d(across.clone(), 0.0..top)?;
    let title = |at: &f64| settings.get(at.round() as usize).filter(|_| at.fract() == 0.0);
    (chart.configure_mesh().disable_mesh().label_style(font(17)).x_labels(settings.len() + 1))
        .x_label_formatter(&|at| title(at).map_or("", |(title, _)| title).into())
        .draw()?;
    let line = PathElement::new([(across.start, 1.0), (across.end, 1.0)], BLACK.mix(0.4));
    chart.draw_series([line])?;
    for (index, (who, colour)) in BARS.into_iter().enumerate() {
        let offset = (index as f64 - BARS.len() as f64 / 2.0) * BAR_WIDTH;
        let bars = settings
            .iter()
            .enumerate()
            .filter_map(|(place, (_, all))| Some((place as f64 + offset, speed(who, all)?)));
        let bar =
            |(left, top)| Rectangle::new([(left, 0.0), (left + BAR_WIDTH, top)], colour.filled());
        chart
            .draw_series(bars.clone().map(bar))?
            .label(who.name())
            .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 16, y + 5)], colour.filled()));
        let above = font(12).pos(Pos::new(HPos::Center, VPos::Bottom));
        chart.draw_series(bars.map(|(left, top)| {
            Text::new(format!("{top:.2}"), (left + BAR_WIDTH / 2.0, top), above.clone())
        }))?;
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperRight).label_font(font(16)).draw()?;
    Ok(page.present()?)
}
