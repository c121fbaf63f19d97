// What engine/page/ sends. The names are those of its own fields.

/** choices.py. Only Python reads it. */
type Chosen = Record<string, unknown>;

/** controls.py */
type GridColumn = { name: string; levels: string[]; example: string };
type GridRow = Record<string, string>;
type Control = Field &
  (
    | { kind: "text" }
    | { kind: "list"; options: [string, string][] }
    | { kind: "columns"; columns: [string, string][]; picked: string[]; none: string }
    | { kind: "grid"; columns: GridColumn[]; rows: GridRow[] }
  );

/** sheet.py */
type SheetRow = {
  number: number;
  cells: [string, string][];
  role: string;
  is_header: boolean;
  is_in: boolean | null;
  can_change: boolean;
  note: string;
};
type SheetView = {
  columns: { letter: string; role: string }[];
  rows: SheetRow[];
  span: [number, number, number, number];
  step: number;
  other_columns: number;
  left_out: number[];
  more_left_out: number;
  refused: [string, number][];
};

/** requests.py */
type View = {
  chosen: Chosen;
  sheets: string[];
  sheet: string;
  tasks: [string, string][];
  task: string;
  inputs: Control[];
  more: Control[];
  notes: string[];
  failure: string;
  choices: Choice[];
  data: SheetView | null;
  report: ReportView | null;
  labels: Record<number, string>;
  formula: string;
  download: string;
};

/** plan.py */
type Plans = { plans: { title: string; description: string }[]; picked: number; runs: Column[]; aliases: string[] };
