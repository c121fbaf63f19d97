// The REG functions. engine/formulas.py decides what to read, and computes the answer.
import { checkSize, columnsOf, definedNames, described, inExcel, placeOf, PLACE, valuesAt } from "./cells.js";
import { converse } from "../engine.js";
import site from "../generated.js";

/** @type {(context: Excel.RequestContext, reference: Reference) => Excel.Range} */
const rangeOf = (context, { sheet, cells }) => context.workbook.worksheets.getItem(sheet).getRange(cells);

/** @type {(sent: any) => Cell} */
const cellFrom = (sent) => (sent === "" ? null : sent instanceof Object ? { text: sent.code ?? "#VALUE!" } : sent);

/** @type {(code: string, cause?: string) => CustomFunctions.Error} */
const errorOf = (code, cause) => new CustomFunctions.Error(/** @type {CustomFunctions.ErrorCode} */ (code), cause);

/**
 * The values are those that Excel sent, but the sheet says which zeros are empty cells.
 * @type {(sent: any[][], reference: Reference) => Promise<object | null>}
 */
const fromSheet = (sent, reference) =>
  inExcel(async (context) => {
    const range = rangeOf(context, reference).load(PLACE);
    const place = await placeOf(context, range);
    if (range.rowCount !== sent.length || range.columnCount !== sent[0].length) return null;
    const [height, width] = [place.bottom - place.top + 1, place.right - place.left + 1];
    let rows = sent.slice(0, height).map((row) => row.slice(0, width).map(cellFrom));
    if (rows.some((row) => row.includes(0))) {
      const stored = await valuesAt(context, place);
      rows = rows.map((row, down) => row.map((cell, at) => (cell === 0 ? stored[down][at] : cell)));
    }
    return described(context, place, rows);
  });

/** @type {(sent: any[][] | null, reference: Reference | null) => Promise<object | null>} */
async function argument(sent, reference) {
  if (!sent) return null;
  const known =
    reference &&
    (await fromSheet(sent, reference).catch((error) => {
      // These mean that the reference names no cells of this workbook. Python then takes the values as bare.
      if (!["InvalidArgument", "ItemNotFound"].includes(error.code)) throw error;
    }));
  if (known) return known;
  checkSize(sent.length, sent[0].length);
  return { columns: columnsOf(sent.map((row) => row.map(cellFrom))) };
}

/** @type {(name: string, sent: any[], invocation: CustomFunctions.Invocation) => Promise<unknown[][]>} */
async function calculate(name, sent, invocation) {
  const given = sent.slice(0, sent.findLastIndex((value) => value !== null) + 1);
  const addresses = given.map((value, at) => (value && invocation.parameterAddresses?.[at]) || null);
  /** @type {{rows: Cell[][], cause: string}} */
  let answer = { rows: [], cause: "" };
  await converse(
    "formula",
    { name, cell: invocation.address ?? "", addresses },
    {
      Names: definedNames,
      FormulaOf: ({ cell }) =>
        inExcel(async (context) => {
          const range = rangeOf(context, cell).getCell(0, 0).load("formulas");
          await context.sync();
          return String(range.formulas[0][0]);
        }),
      Arguments: ({ references }) => Promise.all(given.map((value, at) => argument(value, references[at]))),
      HasEmptyCell: ({ reference }) =>
        inExcel(async (context) => {
          const rows = await valuesAt(context, await placeOf(context, rangeOf(context, reference)));
          return rows.some((row) => row.includes(null));
        }),
      Answer: (step) => void (answer = step),
    },
  ).catch((error) => Promise.reject(errorOf("#VALUE!", error.message)));

  const rows = answer.rows.map((row) => row.map((cell) => (cell instanceof Object ? errorOf(cell.text) : cell)));
  // Only an error that is thrown shows its cause, and only #VALUE! and #N/A may have one.
  if (answer.cause && /** @type {{text: string}} */ (answer.rows[0][0]).text === "#VALUE!")
    throw errorOf("#VALUE!", answer.cause);
  return rows;
}

for (const { name } of site.functions) {
  CustomFunctions.associate(name, (/** @type {any[]} */ ...sent) => calculate(name, sent.slice(0, -1), sent.at(-1)));
}
