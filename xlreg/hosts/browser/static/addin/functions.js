// The REG functions. engine/formulas.py decides what to read, and computes the answer.
import { checkSize, columnsOf, definedNames, described, located, rangeOf, valuesAt } from "./cells.js";
import { read } from "./requests.js";
import { converse } from "../engine.js";
import site from "../generated.js";

/** @type {(sent: any) => Cell} */
const cellFrom = (sent) => (sent === "" ? null : sent instanceof Object ? { text: sent.code ?? "#VALUE!" } : sent);

/** @type {(code: string, cause?: string) => CustomFunctions.Error} */
const errorOf = (code, cause) => new CustomFunctions.Error(/** @type {CustomFunctions.ErrorCode} */ (code), cause);

/**
 * The values are those that Excel sent, but the sheet says which zeros are empty cells.
 * @type {(sent: any[][], reference: Reference) => Promise<object | null>}
 */
async function fromSheet(sent, reference) {
  const cells = await located(reference);
  if (cells.height !== sent.length || cells.width !== sent[0].length) return null;
  const { top, left, bottom, right } = cells.place;
  let rows = sent.slice(0, bottom - top + 1).map((row) => row.slice(0, right - left + 1).map(cellFrom));
  if (rows.some((row) => row.includes(0))) {
    const inSheet = await valuesAt(cells.place);
    rows = rows.map((row, down) => row.map((cell, at) => (cell === 0 ? inSheet[down][at] : cell)));
  }
  return described(cells, rows);
}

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
        read(["formula", cell], (context) => {
          const range = rangeOf(context, cell).getCell(0, 0).load("formulas");
          return () => String(range.formulas[0][0]);
        }),
      Arguments: ({ references }) => Promise.all(given.map((value, at) => argument(value, references[at]))),
      HasEmptyCell: async ({ reference }) =>
        (await valuesAt((await located(reference)).place)).some((row) => row.includes(null)),
      Answer: (step) => void (answer = step),
    },
  ).catch((error) => Promise.reject(errorOf("#VALUE!", error.message)));

  const rows = answer.rows.map((row) => row.map((cell) => (cell instanceof Object ? errorOf(cell.text) : cell)));
  // Only an error that is thrown shows its cause, and only #VALUE! and #N/A may have one.
  if (answer.cause && /** @type {{text: string}} */ (answer.rows[0][0]).text === "#VALUE!")
    throw errorOf("#VALUE!", answer.cause);
  return rows;
}

for (const name of site.functions) {
  CustomFunctions.associate(name, (/** @type {any[]} */ ...sent) => calculate(name, sent.slice(0, -1), sent.at(-1)));
}
