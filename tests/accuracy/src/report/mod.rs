//! The findings as one HTML file, with no script and nothing to fetch.

mod pictures;
mod plots;

use anyhow::Result;
use halation_tests::accuracy::{Check, Figure};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::findings::{COLUMNS, Findings, Row, Section, used_columns};

const STYLE: &str = include_str!("style.css");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub fn html(findings: &Findings) -> Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Halation's accuracy: " (findings.title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.brand { "Halation · fixed point against f64" }
                    h1 { (findings.title) }
                    p.verdict.broken[findings.broken() > 0] { (findings.verdict()) }
                    @if !findings.notes.is_empty() {
                        ul { @for note in &findings.notes { li { (note) } } }
                    }
                }
                nav {
                    @for it in &findings.sections {
                        a.broken[it.broken() > 0] href={ "#" (it.name) } { (it.name) }
                    }
                }
                main { @for it in &findings.sections { (section(it, findings)?) } }
            }
        }
    };
    Ok(page.into_string())
}

fn section(section: &Section, findings: &Findings) -> Result<Markup> {
    let rows = section.rows(&findings.counts);
    let columns = used_columns(&rows);
    Ok(html! {
        section id=(section.name) {
            h2 { (section.name) }
            p.about { (section.about) }
            .scrolls {
                table {
                    tr {
                        th { "Check" }
                        @for &column in &columns { th { (COLUMNS[column]) } }
                        th { "Spread" }
                        th { (section.share_heading()) }
                    }
                    @for it in &rows { (row(it, &columns)) }
                }
            }
            .figures {
                @if section.is_breakdown {
                    (pictures::breakdown(&section.checks)?)
                } @else {
                    @for check in &section.checks { (figure(check)?) }
                }
            }
        }
    })
}

fn row(row: &Row<'_>, columns: &[usize]) -> Markup {
    html! {
        tr.rival[row.check.is_none()].broken[row.is_broken()] {
            td { (row.name) }
            @for &column in columns { td { (row.cells[column]) } }
            td { @if let Some(check) = row.check { (plots::histogram(check)) } }
            td {
                @if let Some(share) = row.share {
                    @if row.is_broken() { "broken · " }
                    (row.share_text())
                    span.bar { span style={ "width:" (format!("{:.0}", 100.0 * share.min(1.0))) "%" } {} }
                }
            }
        }
    }
}

fn figure(check: &Check) -> Result<Markup> {
    let (is_wide, content) = match &check.figure {
        None => return Ok(html! {}),
        Some(Figure::Sweep(sweep)) => (false, plots::sweep(sweep, check)),
        Some(Figure::Pictures(both)) => (true, pictures::side_by_side(both)?),
    };
    Ok(html! {
        article.wide[is_wide] {
            h3 { (check.name) @if let Some(case) = &check.case { " " small { (case) } } }
            (content)
        }
    })
}
