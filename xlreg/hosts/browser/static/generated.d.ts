// site.py writes generated.js.
declare const site: {
  examples: { name: string; title: string; about: string; chosen: Chosen }[];
  closedLists: string[];
  functions: string[];
  mostBytes: number;
  requestSeconds: number;
  mostCells: number;
};
export default site;
