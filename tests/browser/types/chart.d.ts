declare const Chart: typeof import("chart.js").Chart & Pick<typeof import("chart.js"), "Interaction">; // from a script tag
