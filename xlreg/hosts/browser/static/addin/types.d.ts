// What Python sends to the add-in alone.

type Cell = number | string | boolean | { text: string } | null;
type Address = { sheet: string; top: number; left: number; bottom: number; right: number };
type Reference = { sheet: string; cells: string };

/** The size is that of the whole range, and `place` ends where the sheet's contents do. */
type Located = {
  place: Address;
  height: number;
  width: number;
  hides: boolean;
  table?: { name: string; showHeaders: boolean; showTotals: boolean };
};

/** xlreg/actions/form.py */
type Form = {
  title: string;
  message: string;
  pages: { title: string; fields: Field[]; note: string }[];
  chosen: number;
  buttons: string[];
};

/** engine/charts.py */
type SheetAxis = {
  title: string;
  low: number;
  high: number;
  step: number | null;
  number_format: string;
  is_log: boolean;
};
type SheetChart = {
  frame: Address;
  title: string;
  x: SheetAxis;
  y: SheetAxis;
  series: {
    name: string;
    x: string;
    y: string;
    colour: string;
    symbol: Excel.ChartMarkerStyle;
    size: number;
    line: Excel.ChartLineStyle;
    labels: Record<string, string>;
    label_side: Excel.ChartDataLabelPosition;
    in_legend: boolean;
  }[];
};
