// The steps of a button that touch the workbook. xlreg/actions/steps.py and engine/office.py say what each must do.
import { addressOf, columnsOf, definedNames, described, located, PLACE, rangeAt, valuesAt } from "./cells.js";
import { inExcel, inTime } from "./requests.js";

/** @type {Record<string, (context: Excel.RequestContext, step: any) => Promise<unknown>>} */
const STEPS = {
  async ActiveBook(context) {
    const [book, sheets] = [context.workbook.load("name"), context.workbook.worksheets];
    sheets.load("items/name,items/visibility");
    const protection = book.protection.load("protected");
    const tables = book.tables.load("items/showHeaders");
    await context.sync();
    const ranges = tables.items.filter((table) => table.showHeaders).map((table) => table.getRange().load(PLACE));
    const owners = ranges.map((range) => range.worksheet.load("name"));
    await context.sync();
    const hidden = sheets.items.filter((sheet) => sheet.visibility !== "Visible");
    return {
      name: book.name,
      sheets: sheets.items.map(({ name }) => name),
      hidden: hidden.map(({ name }) => name),
      takes_no_sheets: protection.protected ? "its structure is protected" : "",
      tables: ranges.map((range, at) => addressOf(range, owners[at].name)),
    };
  },

  async Selected(context) {
    const [cell, sheet] = [context.workbook.getActiveCell(), context.workbook.worksheets.getActiveWorksheet()];
    const [region, used] = [cell.getSurroundingRegion().load(PLACE), sheet.load("name").getUsedRange(true).load(PLACE)];
    const areas = context.workbook.getSelectedRanges().areas.load(PLACE);
    await context.sync();
    const at = (/** @type {Excel.Range} */ range) => addressOf(range, sheet.name);
    return { selection: areas.items.map(at), region: at(region), used: at(used) };
  },

  async Pick(context) {
    const sheet = context.workbook.worksheets.getActiveWorksheet().load("name");
    const areas = context.workbook.getSelectedRanges().areas.load(PLACE);
    await context.sync();
    return areas.items.map((area) => addressOf(area, sheet.name));
  },

  Clear: async (context, { cells }) => rangeAt(context, cells).clear("Contents"),

  Put: async (context, { cells, rows }) => void (rangeAt(context, cells).formulas = rows),

  async FilledBy(context, { cell }) {
    const parent = rangeAt(context, cell).getSpillParentOrNullObject().load(PLACE);
    await context.sync();
    const spill = (parent.isNullObject ? rangeAt(context, cell) : parent).getSpillingToRangeOrNullObject().load(PLACE);
    await context.sync();
    return spill.isNullObject ? cell : addressOf(spill, cell.sheet);
  },

  async Formulas(context) {
    const sheets = context.workbook.worksheets.load("items/name");
    await context.sync();
    const found = sheets.items.map((sheet) =>
      sheet.getUsedRange(true).getSpecialCellsOrNullObject("Formulas").load("areaCount"),
    );
    await context.sync();
    const lists = found.map((cells) => (cells.isNullObject ? null : cells.areas.load("rowIndex,columnIndex,formulas")));
    await context.sync();
    return sheets.items.flatMap(({ name: sheet }, at) =>
      (lists[at]?.items ?? []).flatMap(({ rowIndex, columnIndex, formulas }) =>
        formulas.flatMap((row, down) =>
          row.map((text, across) => {
            const [top, left] = [rowIndex + down + 1, columnIndex + across + 1];
            return { cell: { sheet, top, left, bottom: top, right: left }, text: String(text) };
          }),
        ),
      ),
    );
  },

  async InsertSheets(context, { xlsx }) {
    context.workbook.insertWorksheetsFromBase64(xlsx, { positionType: "End" });
  },

  async ShowSheet(context, { name }) {
    const sheet = context.workbook.worksheets.getItem(name);
    const charts = sheet.charts.getCount();
    sheet.activate();
    await context.sync();
    return charts.value;
  },

  RenameSheet: async (context, { sheet, name }) => void (context.workbook.worksheets.getItem(sheet).name = name),

  async MoveSheet(context, { sheet, before }) {
    const other = context.workbook.worksheets.getItem(before).load("position");
    await context.sync();
    context.workbook.worksheets.getItem(sheet).position = other.position;
  },

  DeleteSheet: async (context, { sheet }) => context.workbook.worksheets.getItem(sheet).delete(),

  async DrawChart(context, step) {
    const { frame, title, x, y, series } = /** @type {SheetChart} */ (step.chart);
    const [sheet, cells] = [context.workbook.worksheets.getItem(frame.sheet), rangeAt(context, frame)];
    const chart = sheet.charts.add("XYScatter", sheet.getRange(series[0].y), "Columns");
    chart.plotVisibleOnly = false; // as in the file: hiding the rows of numbers must not empty the chart
    chart.displayBlanksAs = "NotPlotted";
    chart.setPosition(cells.getCell(0, 0), cells.getLastCell());
    chart.title.text = title;
    chart.title.format.font.size = 11;
    const guessed = chart.series.load("items/name");
    await context.sync();
    for (const one of guessed.items.toReversed()) one.delete();
    for (const one of series) addSeries(chart, sheet, one);
    setAxis(chart.axes.categoryAxis, x);
    setAxis(chart.axes.valueAxis, y);
    chart.legend.visible = series.some((one) => one.in_legend);
    if (!series.some((one) => one.in_legend)) return;
    chart.legend.position = "Bottom";
    for (const [at, one] of series.entries()) chart.legend.legendEntries.getItemAt(at).visible = one.in_legend;
  },
};

/** @type {(chart: Excel.Chart, sheet: Excel.Worksheet, series: SheetChart["series"][number]) => void} */
function addSeries(chart, sheet, { name, x, y, colour, symbol, size, line, labels, label_side }) {
  const series = chart.series.add(name);
  series.setXAxisValues(sheet.getRange(x));
  series.setValues(sheet.getRange(y));
  if (line !== "None") {
    series.chartType = "XYScatterLinesNoMarkers";
    series.format.line.set({ color: colour, weight: size, lineStyle: line });
  } else {
    series.set({ markerStyle: symbol, markerSize: size, markerBackgroundColor: colour, markerForegroundColor: colour });
  }
  for (const [at, text] of Object.entries(labels)) {
    const point = series.points.getItemAt(Number(at));
    point.hasDataLabel = true;
    point.dataLabel.set({ text, position: label_side });
  }
}

/** @type {(axis: Excel.ChartAxis, wanted: SheetChart["x"]) => void} */
function setAxis(axis, { title, low, high, step, number_format, is_log }) {
  if (is_log) axis.scaleType = "Logarithmic";
  axis.set({ minimum: low, maximum: high, numberFormat: number_format, tickLabelPosition: "Low", position: "Minimum" });
  if (step) axis.majorUnit = step;
  axis.title.text = title;
}

/** @type {<T>(call: (done: (result: Office.AsyncResult<T>) => void) => void) => Promise<T>} */
const promised = (call) =>
  new Promise((resolve, reject) => call(({ value, error }) => (error ? reject(Error(error.message)) : resolve(value))));

/** The workbook's file, in base64. Excel on the web may refuse. */
async function snapshot() {
  /** @type {Office.File} */
  const file = await promised((done) => Office.context.document.getFileAsync(Office.FileType.Compressed, done));
  try {
    let bytes = "";
    for (let at = 0; at < file.sliceCount; at++) {
      /** @type {Office.Slice} */
      const slice = await promised((done) => file.getSliceAsync(at, done));
      bytes += Array.from(slice.data, (byte) => String.fromCharCode(byte)).join("");
    }
    return btoa(bytes);
  } finally {
    file.closeAsync();
  }
}

/** @type {Record<string, (step: any) => unknown>} */
export const workbookSteps = {
  ...Object.fromEntries(
    Object.entries(STEPS).map(([name, perform]) => [
      name,
      (/** @type {any} */ step) => inExcel((context) => perform(context, step)),
    ]),
  ),
  Names: definedNames,
  Snapshot: () => inTime(snapshot()),
  Values: async ({ cells }) => columnsOf(await valuesAt(cells)),
  ReadCells: (step) => located(step.cells).then(async (cells) => described(cells, await valuesAt(cells.place))),
  Wait: ({ seconds }) => new Promise((go) => setTimeout(go, 1000 * seconds)),
  About: () => `Excel ${Office.context.diagnostics.version} on ${Office.context.diagnostics.platform}`,
  NewBook: ({ title, xlsx }) => Excel.createWorkbook(xlsx).then(() => title),
};
