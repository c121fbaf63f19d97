// site.py writes generated.js.
declare const site: {
  examples: { name: string; title: string; about: string; choice: Partial<OldChoice> }[];
  fields: Field[];
  columnOptions: string[];
  closedLists: string[];
  functions: { name: string; group: string; summary: string }[];
  mostBytes: number;
  mostCells: number;
};
export default site;
