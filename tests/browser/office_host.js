// What Excel for Windows puts in an add-in's window before office.js loads. The protocol is private, so the version of
// office.js is pinned. Each request goes to office_host.py, which also says which formulas to call.
(() => {
  const hostArray = (items) => ({
    toArray: () => items.map((item) => (Array.isArray(item) ? hostArray(item) : item)),
    dimensions: () => 1,
  });
  const requirements = { excelapi: "1.17", customfunctions: "1.9", sharedruntime: "1.1", file: "1.1" };
  const context = {
    GetAppType: () => 1,
    GetSolutionRef: () => "xlreg",
    GetAppVersionMajor: () => 16,
    GetAppVersionMinor: () => 1,
    GetAppUILocale: () => "en-US",
    GetAppDataLocale: () => "en-US",
    GetDocUrl: () => "",
    GetAppCapabilities: () => 1,
    GetActivationMode: () => 0,
    GetControlIntegrationLevel: () => 0,
    GetSolutionToken: () => "",
    GetHostFullVersion: () => "16.0.0.0",
    GetSupportedMatrix: () => JSON.stringify(requirements),
    GetSettings: () => ({ Read() {} }),
  };
  const [RICH_API, FILE, SLICE, MESSAGE, INVOCATION] = [93, 77, 80, 33, 1000];
  const [MOST_QUEUED, INTERNAL_ERROR] = [50, 5001];
  const tooMany = { Error: { Code: "TooManyBatches", Message: "More than 50 batches are queued." } };
  let queued = 0;
  window.callFunctions = (calls) => {
    const messages = calls.map((call) => [1, INVOCATION, "", JSON.stringify(call), "", false]);
    if (calls.length) window.hostListener(MESSAGE, hostArray(messages));
  };
  window.external = {
    GetHostInfo: () => "Excel$Win32$16.01$en-US$$$$2",
    GetLoggingAllowed: () => false,
    GetContext: () => context,
    RegisterEvent(event, _target, listener, done) {
      if (event === MESSAGE) window.hostListener = listener;
      done(hostArray([0]));
    },
    async Execute(method, parameters, done) {
      const file = window.workbookFile; // a test gives its bytes
      if (method === FILE) return done(hostArray(file ? [0, [1, file.length]] : [INTERNAL_ERROR]));
      if (method === SLICE) return done(hostArray([0, [file.slice(parameters[1]).slice(0, parameters[2]), 0]]));
      if (method !== RICH_API) return done(hostArray([0]));
      if (queued === MOST_QUEUED) return done(hostArray([0, [200, [], JSON.stringify(tooMany)]]));
      queued++;
      const { reply, calls } = JSON.parse(await window.askWorkbook(parameters[0][4]));
      if (!reply) return; // some reads never return
      queued--;
      done(hostArray([0, [200, [], JSON.stringify(reply)]]));
      window.callFunctions(calls);
    },
  };
})();
