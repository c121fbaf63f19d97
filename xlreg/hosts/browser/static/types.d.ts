// What Python sends. The names are those of its own fields.

/** xlreg/actions/form.py */
type Field = {
  name: string;
  help: string;
  section: string;
  suggestions: string[];
  takes_cells: boolean;
  label: string;
  value: string;
};

/** engine/view.py */
type Choice = { label: string; options: Record<string, string> };
type Axis = {
  title: string;
  low: number;
  high: number;
  is_log: boolean;
  has_levels: boolean;
  epoch: string;
  ticks: [number, string][];
};
type Series = {
  name: string;
  x: string;
  y: string;
  rows: string;
  colour: string;
  symbol: string | null;
  size: number;
  dash: string;
  names: string[];
  labels: string[];
  label_side: "t" | "b" | "l" | "r";
  in_legend: boolean;
};
type Plot = { title: string; alt_text: string; x: Axis; y: Axis; series: Series[] };
type Column = { label: string; meaning: string; is_numeric: boolean; texts: string[] };
type Block =
  | { kind: "table"; columns: Column[]; notes: string[] }
  | { kind: "text"; text: string; is_note: boolean }
  | { kind: "definitions"; pairs: [string, string][] }
  | { kind: "plots"; plots: Plot[] };
type ReportView = {
  title: string;
  facts: string[];
  plot: Plot;
  headline: string;
  figures: [string, string][];
  sentences: string[];
  below: Block[];
  verdict: [string, string];
  card: { check: string; key: string; result: string; evidence: string; advice: string; remedy: Choice | null }[];
  sections: { title: string; blocks: Block[] }[];
};
