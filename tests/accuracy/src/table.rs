//! The findings for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use crate::findings::{COLUMNS, Findings, Section, used_columns};

pub fn text(findings: &Findings) -> String {
    let tables = findings
        .sections
        .iter()
        .map(|it| format!("{}\n\n", table(it, findings)));
    let notes = findings.notes.iter().map(|it| format!("{it}\n"));
    tables.chain(notes).collect::<String>() + &findings.verdict() + "."
}

fn table(section: &Section, findings: &Findings) -> Table {
    let rows = section.rows(&findings.counts);
    let columns = used_columns(&rows);
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN);
    let headings = columns.iter().map(|&it| COLUMNS[it]);
    table.set_header(
        [section.name]
            .into_iter()
            .chain(headings)
            .chain([section.share_heading()]),
    );
    for row in rows {
        let indent = if row.check.is_some() { "" } else { "  " };
        let cells = columns.iter().map(|&it| row.cells[it].clone());
        let share = if row.is_broken() { "BROKEN " } else { "" }.to_owned() + &row.share_text();
        table.add_row(
            [format!("{indent}{}", row.name)]
                .into_iter()
                .chain(cells)
                .chain([share]),
        );
    }
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}
