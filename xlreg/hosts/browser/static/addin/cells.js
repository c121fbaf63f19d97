// Reading a worksheet through Office.js. An Address is as in Python: counted from 1, both ends included.
import site from "../generated.js";

const [SHEET_ROWS, SHEET_COLUMNS] = [1_048_576, 16_384];
const CELLS_AT_ONCE = 50_000; // Excel on the web allows a reply 5 MB
export const PLACE = "rowIndex,columnIndex,rowCount,columnCount";

/**
 * Without the option, a read fails while the user is typing in a cell.
 * @template T
 * @param {(context: Excel.RequestContext) => Promise<T>} work
 */
export const inExcel = (work) => Excel.run({ delayForCellEdit: true }, work);

/** @type {(context: Excel.RequestContext, cells: Address) => Excel.Range} */
export const rangeAt = (context, { sheet, top, left, bottom, right }) =>
  context.workbook.worksheets.getItem(sheet).getRangeByIndexes(top - 1, left - 1, bottom - top + 1, right - left + 1);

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
 * @type {(context: Excel.RequestContext, range: Excel.Range) => Promise<Address>}
 */
export async function placeOf(context, range) {
  const [sheet, usedRange] = [range.worksheet.load("name"), range.worksheet.getUsedRange(true).load(PLACE)];
  range.load(PLACE);
  await context.sync();
  const [place, used] = [addressOf(range, sheet.name), addressOf(usedRange, sheet.name)];
  if (place.bottom === SHEET_ROWS) place.bottom = Math.max(place.top, used.bottom);
  if (place.right === SHEET_COLUMNS) place.right = Math.max(place.left, used.right);
  checkSize(place.bottom - place.top + 1, place.right - place.left + 1);
  return place;
}

/**
 * The rows of values, with null for an empty cell.
 * @type {(context: Excel.RequestContext, place: Address) => Promise<Cell[][]>}
 */
export async function valuesAt(context, place) {
  const rows = [];
  const step = Math.ceil(CELLS_AT_ONCE / (place.right - place.left + 1));
  for (let top = place.top; top <= place.bottom; top += step) {
    const block = rangeAt(context, { ...place, top, bottom: Math.min(top + step - 1, place.bottom) });
    block.load("values,valueTypes");
    await context.sync();
    const { values, valueTypes } = block;
    for (const [down, types] of valueTypes.entries()) {
      const row = values[down];
      rows.push(types.map((type, at) => (type === "Empty" ? null : type === "Error" ? { text: row[at] } : row[at])));
    }
  }
  return rows;
}

/**
 * The values, with what the sheet knows of them: formats, hidden rows and the table that they are in.
 * @type {(context: Excel.RequestContext, place: Address, rows: Cell[][]) => Promise<object>}
 */
export async function described(context, place, rows) {
  const [range, columns] = [rangeAt(context, place).load("rowHidden"), columnsOf(rows)];
  const samples = columns.map((column, across) => {
    const firstNumber = column.findIndex((cell, down) => down > 0 && typeof cell === "number");
    return [0, Math.max(firstNumber, 0)].map((down) => range.getCell(down, across).load("numberFormat"));
  });
  const tables = range.getCell(0, 0).getTables(false).load("items/name,items/showHeaders,items/showTotals");
  await context.sync();

  const formats = samples.map((pair) => pair.map((cell) => String(cell.numberFormat[0][0])));
  // Office.js has no property for the date system, but day 1 lies in the year that it counts from.
  const year =
    formats.flat().some((format) => /[dmy]/i.test(format)) && context.workbook.functions.year(1).load("value");
  const hidden = range.rowHidden !== false && range.getRowProperties({ rowHidden: true });
  const [table] = tables.items;
  const tableRange = table?.getRange().load(PLACE);
  const header = table?.showHeaders ? table.getHeaderRowRange().load("values") : null;
  await context.sync();
  return {
    columns,
    place,
    formats,
    date1904: year && year.value === 1904,
    hidden_rows: hidden ? hidden.value.flatMap((row, down) => (row.rowHidden ? [place.top + down] : [])) : [],
    table: table && {
      cells: addressOf(tableRange, place.sheet),
      has_totals: table.showTotals,
      header: header && header.values[0].map(String),
    },
  };
}

/** What each defined name stands for. That of one sheet starts with the sheet, and a !. */
export const definedNames = () =>
  inExcel(async (context) => {
    const sheets = context.workbook.worksheets.load("items/name");
    await context.sync();
    const scopes = [{ name: "", names: context.workbook.names }, ...sheets.items];
    const lists = scopes.map((scope) => scope.names.load("items/name,items/formula"));
    await context.sync();
    const pairs = lists.flatMap((list, at) =>
      list.items.map(({ name, formula }) => [at ? `${scopes[at].name}!${name}` : name, String(formula)]),
    );
    return Object.fromEntries(pairs);
  });
