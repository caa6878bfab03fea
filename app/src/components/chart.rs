//! Charts. Each can also be read as a table.

use leptos::prelude::*;

pub struct Series {
    pub label: &'static str,
    /// One a day.
    pub values: Vec<f64>,
}

/// A bar a day, in which the series are stacked with the first on top.
pub fn by_day(
    title: &'static str,
    dates: Vec<String>,
    series: Vec<Series>,
    format: fn(f64) -> String,
) -> impl IntoView {
    let sum_from = |first: usize, day: usize| series[first..].iter().map(|it| it.values[day]).sum::<f64>();
    let most = (0..dates.len()).map(|day| sum_from(0, day)).fold(0.0, f64::max);
    let share = |value: f64| if most > 0.0 { 100.0 * value / most } else { 0.0 };
    let layer = |(at, Series { label, values }): (usize, &Series)| {
        let bar = |(day, &value): (usize, &f64)| {
            view! {
                <rect x=day as f64 + 0.1 width="0.8" y=100.0 - share(sum_from(at, day)) height=share(value)>
                    {leptos::svg::title().child(format!("{}, {label}: {}", dates[day], format(value)))}
                </rect>
            }
        };
        view! { <g data-series=at>{values.iter().enumerate().filter(|(_, value)| **value > 0.0).map(bar).collect_view()}</g> }
    };
    let row = |(day, date): (usize, &String)| {
        let cells = series.iter().map(|it| view! { <td>{format(it.values[day])}</td> }).collect_view();
        view! { <tr><th scope="row">{date.clone()}</th>{cells}</tr> }
    };
    view! {
        <figure class="item chart" aria-label=title>
            <figcaption class="byline">
                <b class="grow">{title}</b>
                {series.iter().enumerate().map(|(at, it)| view! { <span class="legend" data-series=at>{it.label}</span> }).collect_view()}
            </figcaption>
            <span class="key">{format(most)}</span>
            <svg viewBox=format!("0 0 {} 100", dates.len()) preserveAspectRatio="none" aria-hidden="true">
                {series.iter().enumerate().map(layer).collect_view()}
            </svg>
            <div class="row key"><span class="grow">{dates.first().cloned()}</span>{dates.last().cloned()}</div>
            <details>
                <summary class="dim">"As a table"</summary>
                <table class="grid">
                    <thead><tr><th>"Day"</th>{series.iter().map(|it| view! { <th>{it.label}</th> }).collect_view()}</tr></thead>
                    <tbody>{dates.iter().enumerate().rev().map(row).collect_view()}</tbody>
                </table>
            </details>
        </figure>
    }
}

/// A bar for each median, with a paler one for the time that nine in ten stayed within.
pub fn lengths(title: &'static str, rows: Vec<(&'static str, shared::Lengths)>) -> impl IntoView {
    let is_empty = rows.is_empty();
    let most = rows.iter().map(|(_, it)| it.p90).max().unwrap_or_default().max(1);
    let row = |(label, it): (&'static str, shared::Lengths)| {
        view! {
            <tr>
                <th scope="row">{label}</th>
                <td class="bar">
                    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true" data-series="0">
                        <rect height="1" width=it.p90 as f64 / most as f64 opacity="0.3" />
                        <rect height="1" width=it.median as f64 / most as f64 />
                    </svg>
                </td>
                <td>{duration(it.median as f64)}</td><td>{duration(it.p90 as f64)}</td><td>{it.count}</td>
            </tr>
        }
    };
    view! {
        <figure class="item chart" aria-label=title>
            <figcaption><b>{title}</b></figcaption>
            {is_empty.then(|| view! { <p class="dim">"None in these days."</p> })}
            <table class="grid" hidden=is_empty>
                <thead><tr><td></td><td></td><th>"Median"</th><th>"9 in 10"</th><th>"Count"</th></tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </figure>
    }
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..90.0 => format!("{seconds:.0} s"),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.1} days", seconds / 86_400.0),
    }
}
