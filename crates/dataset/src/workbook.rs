//! Reads one sheet of an .xlsx workbook as records of text, like those of a CSV file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{
    DataRef, DataType, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError,
};
use serde::Serialize;

use crate::Fault;

/// Of the unpacked file, and again of its text, in which a shared string counts each time.
const MAX_MEGABYTES: usize = 200;
/// Of the whole rectangle, blanks included.
const MAX_CELLS: usize = 10_000_000;
const DAY_MS: f64 = 86_400_000.0;
const NO_RESULT: &str = "has a formula with no saved result. Open the file in a spreadsheet, \
                         recalculate it and save it";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

#[derive(Debug, Serialize)]
pub struct Record {
    line: u64,
    cells: Vec<String>,
}

/// The cells that hold something, by row and column.
#[derive(Default)]
struct Cells {
    filled: BTreeMap<(u32, u32), String>,
    bytes: usize,
}

impl From<XlsxError> for Fault {
    fn from(error: XlsxError) -> Self {
        Self::new(match error {
            XlsxError::Password => "it has a password. Save a copy without one".to_owned(),
            _ => format!("it is not a whole .xlsx workbook ({error}). Save it again as one"),
        })
    }
}

fn too_large() -> Fault {
    Fault::new(format!(
        "it holds more than {MAX_MEGABYTES} MB or {MAX_CELLS} cells. Split it, or save it as CSV"
    ))
}

/// Leaves out blank rows. Every record has the same number of cells.
pub fn read(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<Record>, Fault> {
    require_sound(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let Some(name) = choose(&mut workbook, sheet)? else {
        return Ok(Vec::new());
    };
    let mut cells = Cells::of(&mut workbook, &name, awaits_calculation(bytes))?;
    let header = cells.first_wide_row();
    for merged in workbook.merge_cells_by_sheet_name(&name)? {
        cells.require_no_heading(merged, header)?;
        cells.fill_down(merged)?;
    }
    cells.records()
}

/// The reader stops before the end of each part, which is where its checksum is compared.
fn require_sound(bytes: &[u8]) -> Result<(), Fault> {
    // The reader says why it is no archive, which may be a password.
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else {
        return Ok(());
    };
    let mut room = MAX_MEGABYTES as u64 * 1_000_000;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(XlsxError::Zip)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(XlsxError::Io)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

/// Whether the workbook says that its formulas were not calculated when it was saved.
fn awaits_calculation(bytes: &[u8]) -> bool {
    let settings = || {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
        let xml = io::read_to_string(archive.by_name("xl/workbook.xml").ok()?).ok()?;
        let tag = xml.split_once("calcPr ")?.1.split_once('>')?.0;
        let tag = tag.replace(['"', '\''], "");
        Some(tag.replace("=true", "=1").replace("=false", "=0"))
    };
    let signs = ["fullCalcOnLoad=1", "calcOnSave=0", "calcCompleted=0"];
    settings().is_some_and(|tag| signs.iter().any(|sign| tag.contains(sign)))
}

/// The sheet that was named, or else the only visible one that holds more than notes.
fn choose(workbook: &mut Workbook, wanted: Option<&str>) -> Result<Option<String>, Fault> {
    let list = |names: &[String]| format!("\"{}\"", names.join("\", \""));
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let names = Vec::from_iter(sheets.into_iter().map(|sheet| sheet.name));
        let found = names
            .iter()
            .find(|name| name.to_lowercase() == wanted.to_lowercase());
        let missing = || {
            Fault::new(format!(
                "it has no sheet \"{wanted}\", only {}",
                list(&names)
            ))
        };
        return found.cloned().map(Some).ok_or_else(missing);
    }
    let mut used = Vec::new();
    for sheet in sheets {
        if sheet.visible == SheetVisible::Visible && has_content(workbook, &sheet.name)? {
            used.push(sheet.name);
        }
    }
    if !used.iter().all(|name| is_named_as_notes(name)) {
        used.retain(|name| !is_named_as_notes(name));
    }
    if used.len() > 1 {
        let names = list(&used);
        return Err(Fault::new(format!(
            "it has the sheets {names}. Name one as `sheet`"
        )));
    }
    Ok(used.pop())
}

/// By its shape, a sheet of notes cannot be told from a column of questions.
fn is_named_as_notes(sheet: &str) -> bool {
    let name = sheet.to_lowercase().replace([' ', '_', '-'], "");
    matches!(&*name, "readme" | "notes" | "about" | "instructions")
}

fn has_content(workbook: &mut Workbook, sheet: &str) -> Result<bool, Fault> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    while let Some(cell) = reader.next_cell()? {
        if !cell.get_value().is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Cells {
    fn of(workbook: &mut Workbook, sheet: &str, is_uncalculated: bool) -> Result<Self, Fault> {
        let mut cells = Self::default();
        let mut reader = workbook.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let lacks_result = cell.formula.is_some()
                && (cell.value.is_empty() || is_uncalculated && is_placeholder(&cell.value));
            let text = match lacks_result {
                true => Err(NO_RESULT.to_owned()),
                false => text(cell.value),
            };
            let text = text.map_err(|problem| {
                let (row, column) = cell.pos;
                Fault::at(
                    u64::from(row) + 1,
                    format!("column {} {problem}", u64::from(column) + 1),
                )
            })?;
            cells.put(cell.pos, text)?;
        }
        Ok(cells)
    }

    fn put(&mut self, place: (u32, u32), text: String) -> Result<(), Fault> {
        self.bytes += text.len();
        if self.bytes > MAX_MEGABYTES * 1_000_000 || self.filled.len() > MAX_CELLS {
            return Err(too_large());
        }
        if !text.is_empty() {
            self.filled.insert(place, text);
        }
        Ok(())
    }

    fn in_row(&self, row: u32) -> usize {
        self.filled
            .range((row, 0)..=(row, u32::MAX))
            .take(2)
            .count()
    }

    fn first_wide_row(&self) -> Option<u32> {
        self.filled
            .keys()
            .map(|&(row, _)| row)
            .find(|&row| self.in_row(row) > 1)
    }

    /// A heading among the rows would become a case with nothing expected of it.
    fn require_no_heading(
        &self,
        Dimensions { start, end }: Dimensions,
        header: Option<u32>,
    ) -> Result<(), Fault> {
        let is_alone = self.filled.contains_key(&start) && self.in_row(start.0) == 1;
        match end.1 > start.1 && is_alone && header.is_some_and(|header| header < start.0) {
            true => Err(Fault::at(
                u64::from(start.0) + 1,
                "this row is one merged cell, as a heading is. Delete it, or make it a column"
                    .to_owned(),
            )),
            false => Ok(()),
        }
    }

    /// A cell that is merged down several rows is stored in the first, and belongs to them all.
    fn fill_down(&mut self, Dimensions { start, end }: Dimensions) -> Result<(), Fault> {
        let Some(text) = self.filled.get(&start).cloned() else {
            return Ok(());
        };
        let mut row = start.0;
        // A row with nothing else in it, as under a tall title, stays blank.
        while let Some((&(next, _), _)) = self.filled.range((row.saturating_add(1), 0)..).next() {
            if next > end.0 || next == row {
                break;
            }
            row = next;
            self.put((row, start.1), text.clone())?;
        }
        Ok(())
    }

    fn records(self) -> Result<Vec<Record>, Fault> {
        let last = self.filled.keys().map(|&(_, column)| column as usize).max();
        let width = last.unwrap_or_default().saturating_add(1);
        let mut records = Vec::<Record>::new();
        for ((row, column), text) in self.filled {
            let line = u64::from(row) + 1;
            if records.last().is_none_or(|record| record.line != line) {
                if (records.len() + 1).saturating_mul(width) > MAX_CELLS {
                    return Err(too_large());
                }
                records.push(Record {
                    line,
                    cells: vec![String::new(); width],
                });
            }
            if let Some(cell) = records
                .last_mut()
                .and_then(|it| it.cells.get_mut(column as usize))
            {
                *cell = text;
            }
        }
        records.retain(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()));
        Ok(records)
    }
}

/// What a library that cannot calculate saves as a formula's result. Any other was given to it.
fn is_placeholder(value: &DataRef) -> bool {
    match value {
        DataRef::String(text) => text.is_empty() || text == "0",
        DataRef::DateTime(moment) => moment.as_f64() == 0.0,
        _ => matches!(value, DataRef::Int(0) | DataRef::Float(0.0)),
    }
}

fn text(value: DataRef) -> Result<String, String> {
    Ok(match value {
        DataRef::Error(error) => return Err(format!("has the error {error}. Mend its formula")),
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::Bool(holds) => holds.to_string(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => decimal(number),
        DataRef::DateTime(moment) => iso(moment),
    })
}

/// A fraction to the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
fn decimal(number: f64) -> String {
    let shown = format!("{number:.14e}").parse().ok();
    shown
        .filter(|_| number.fract() != 0.0)
        .unwrap_or(number)
        .to_string()
}

/// With no time zone, since a workbook has none.
fn iso(moment: ExcelDateTime) -> String {
    let clock = |hours: u64, minutes: u64, seconds: u64, ms: u64| match ms {
        0 => format!("{hours:02}:{minutes:02}:{seconds:02}"),
        _ => format!("{hours:02}:{minutes:02}:{seconds:02}.{ms:03}"),
    };
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let (sign, ms) = (
            if days < 0.0 { "-" } else { "" },
            (days.abs() * DAY_MS).round() as u64,
        );
        let time = clock(ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000);
        return format!("{sign}{time}");
    }
    let (year, month, day, hours, minutes, seconds, ms) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match clock(hours.into(), minutes.into(), seconds.into(), ms.into()) {
        time if time == "00:00:00" => date,
        time => format!("{date}T{time}"),
    }
}
