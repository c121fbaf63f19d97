// site.py writes generated.js.
declare const site: {
  examples: { name: string; title: string; about: string; chosen: Chosen }[];
  closedLists: string[];
  functions: { name: string; group: string; summary: string }[];
  mostBytes: number;
  mostCells: number;
};
export default site;
