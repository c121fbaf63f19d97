// Reading a worksheet through Office.js. An Address is as in Python: counted from 1, both ends included.
import site from "../generated.js";
import { read } from "./requests.js";

const [SHEET_ROWS, SHEET_COLUMNS] = [1_048_576, 16_384];
const CELLS_AT_ONCE = 50_000; // Excel on the web allows a reply 5 MB
export const PLACE = "rowIndex,columnIndex,rowCount,columnCount";

/** @type {(context: Excel.RequestContext, cells: Address) => Excel.Range} */
export const rangeAt = (context, { sheet, top, left, bottom, right }) =>
  context.workbook.worksheets.getItem(sheet).getRangeByIndexes(top - 1, left - 1, bottom - top + 1, right - left + 1);

/** @type {(context: Excel.RequestContext, reference: Reference) => Excel.Range} */
export const rangeOf = (context, { sheet, cells }) => context.workbook.worksheets.getItem(sheet).getRange(cells);

/** @type {(range: Excel.Range, sheet: string) => Address} */
export const addressOf = ({ rowIndex, columnIndex, rowCount, columnCount }, sheet) => ({
  sheet,
  top: rowIndex + 1,
  left: columnIndex + 1,
  bottom: rowIndex + rowCount,
  right: columnIndex + columnCount,
});

/** @type {(rows: Cell[][]) => Cell[][]} */
export const columnsOf = (rows) => rows[0].map((_, across) => rows.map((row) => row[across]));

/** @type {(height: number, width: number) => void} */
export function checkSize(height, width) {
  if (height * width <= site.mostCells) return;
  const [size, most] = [height * width, site.mostCells].map((count) => count.toLocaleString("en"));
  throw new RangeError(`The range has ${size} cells; in this add-in the limit is ${most}.`);
}

/**
 * Where a range is. Whole columns and rows end where the sheet's contents do.
 * @type {(cells: Address | Reference) => Promise<Located>}
 */
export const located = (cells) =>
  read(["where", cells], (context) => {
    const range = "cells" in cells ? rangeOf(context, cells) : rangeAt(context, cells);
    const [sheet, usedRange] = [range.worksheet.load("name"), range.worksheet.getUsedRange(true).load(PLACE)];
    const tables = range.getCell(0, 0).getTables(false).load("items/name,items/showHeaders,items/showTotals");
    range.load(`${PLACE},rowHidden`);
    return () => {
      const [place, used] = [addressOf(range, sheet.name), addressOf(usedRange, sheet.name)];
      if (place.bottom === SHEET_ROWS) place.bottom = Math.max(place.top, used.bottom);
      if (place.right === SHEET_COLUMNS) place.right = Math.max(place.left, used.right);
      checkSize(place.bottom - place.top + 1, place.right - place.left + 1);
      const [table] = tables.items.map(({ name, showHeaders, showTotals }) => ({ name, showHeaders, showTotals }));
      return { place, height: range.rowCount, width: range.columnCount, hides: range.rowHidden !== false, table };
    };
  });

/** @type {(value: any, type: string) => Cell} */
const cellOf = (value, type) => (type === "Empty" ? null : type === "Error" ? { text: value } : value);

/**
 * The rows of values, with null for an empty cell.
 * @type {(place: Address) => Promise<Cell[][]>}
 */
export async function valuesAt(place) {
  const blocks = [];
  const step = Math.ceil(CELLS_AT_ONCE / (place.right - place.left + 1));
  for (let top = place.top; top <= place.bottom; top += step) {
    const part = { ...place, top, bottom: Math.min(top + step - 1, place.bottom) };
    const rows = read(["values", part], (context) => {
      const block = rangeAt(context, part).load("values,valueTypes");
      return () => block.values.map((row, down) => row.map((value, at) => cellOf(value, block.valueTypes[down][at])));
    });
    blocks.push(await rows);
  }
  return blocks.flat();
}

/**
 * The values, with what the sheet knows of them: formats, hidden rows and columns, and the table that they are in.
 * @type {(cells: Located, rows: Cell[][]) => Promise<object>}
 */
export async function described({ place, hides, table }, rows) {
  const columns = columnsOf(rows);
  const firstNumbers = columns.map((column) => column.findIndex((cell, down) => down && typeof cell === "number"));
  const facts = await read(["facts", place, hides, table, firstNumbers], (context) => {
    const range = rangeAt(context, place);
    const samples = firstNumbers.map((first, across) =>
      [0, Math.max(first, 0)].map((down) => range.getCell(down, across).load("numberFormat,columnHidden")),
    );
    // Office.js has no property for the date system, but day 1 lies in the year that it counts from.
    const year = context.workbook.functions.year(1).load("value");
    const rowFacts = hides ? range.getRowProperties({ rowHidden: true }) : { value: [] };
    const own = table && range.worksheet.tables.getItem(table.name);
    const tableRange = own?.getRange().load(PLACE);
    const header = table?.showHeaders ? own?.getHeaderRowRange().load("values") : null;
    return () => ({
      formats: samples.map((pair) => pair.map((cell) => String(cell.numberFormat[0][0]))),
      date1904: year.value === 1904,
      hidden_rows: rowFacts.value.flatMap((row, down) => (row.rowHidden ? [place.top + down] : [])),
      hidden_columns: samples.flatMap(([top], across) => (top.columnHidden ? [place.left + across] : [])),
      table: tableRange && {
        cells: addressOf(tableRange, place.sheet),
        has_totals: table?.showTotals,
        header: header && header.values[0].map(String),
      },
    });
  });
  return { columns, place, ...facts };
}

/** @type {(sheet: string) => Promise<string[][]>} Those of the workbook, if no sheet is given. */
const namesOf = (sheet) =>
  read(["names", sheet], (context) => {
    const scope = sheet ? context.workbook.worksheets.getItem(sheet) : context.workbook;
    const names = scope.names.load("items/name,items/formula");
    return () => names.items.map(({ name, formula }) => [sheet ? `${sheet}!${name}` : name, String(formula)]);
  });

/** @type {string[][] | undefined} */
let sheetsOwnNames;

/** What each defined name stands for. That of one sheet starts with the sheet, and a !. */
export async function definedNames() {
  const listing = read(["sheets"], (context) => {
    const sheets = context.workbook.worksheets.load("items/name");
    return () => sheets.items.map(({ name }) => name);
  });
  const [sheets, shared] = await Promise.all([listing, namesOf("")]);
  try {
    sheetsOwnNames = (await Promise.all(sheets.map(namesOf))).flat();
  } catch (error) {
    // A Mac refuses them while another workbook is in front. The user cannot change them then, so the last list holds.
    if (/** @type {OfficeExtension.Error} */ (error).code !== "InvalidSelection") throw error;
    if (!sheetsOwnNames) throw new Error("Bring this workbook to the front, and enter the formula again.");
  }
  return Object.fromEntries([...shared, ...sheetsOwnNames]);
}
