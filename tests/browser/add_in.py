"""The add-in in Chromium, under Microsoft's own office.js, with a stand-in for Excel behind it."""

import json
from pathlib import Path

from tests.browser.driving import PATIENCE_MS, new_page, settle
from tests.browser.fake_excel import Workbook
from tests.browser.office_host import OfficeHost

OFFICE_JS = "https://appsforoffice.microsoft.com/lib/1/hosted/"


class AddIn:
    def __init__(self, browser, address, node_modules):
        self.page, self.host = new_page(browser, width=350, height=800), None
        library = node_modules / "@microsoft/office-js/dist"

        def serve(route):
            """office.js comes from its package, and its telemetry goes nowhere."""
            file = library / route.request.url.removeprefix(OFFICE_JS)
            route.fulfill(path=file) if route.request.url.startswith(OFFICE_JS) and file.is_file() else route.abort()

        self.page.route(lambda url: not url.startswith((address, "blob:")), serve)
        self.page.expose_function("askWorkbook", self._respond)
        self.page.add_init_script(path=Path(__file__).with_name("office_host.js"))
        # Half a minute passes in a moment, for a test that waits for a time-out.
        hurry = "setTimeout = ((set) => (f, ms) => set(f, window.hurried && ms === 30_000 ? 500 : ms))(setTimeout)"
        self.page.add_init_script(hurry)
        self.page.goto(address + "taskpane.html")
        self.page.wait_for_function("window.hostListener && !document.getElementById('buttons').disabled")

    def _respond(self, request):
        return self.host.respond(request) if self.host else '{"reply": {"Results": []}, "calls": []}'

    def open(self, sheets, on_web=False, **sending):
        self.workbook = Workbook(sheets, on_web, **sending)
        self.host = OfficeHost(self.workbook)
        self.page.evaluate("name => Office.context.diagnostics.platform = name", "OfficeOnline" if on_web else "PC")
        return self.workbook

    def results(self, *formulas):
        """The rows that each gives, or the error with its cause. Each is entered on a sheet's own far columns."""
        sheet = self.workbook.worksheets[0]
        cells = [sheet.get_range_by_indexes(0, 100 + 40 * number, 1, 1) for number in range(len(formulas))]
        for cell, formula in zip(cells, formulas, strict=True):
            cell.formulas = [[formula]]
        self.page.evaluate("calls => callFunctions(JSON.parse(calls))", json.dumps(self.workbook.take_calls()))
        for _ in range(1200):
            if self.workbook.waiting:
                self.page.wait_for_timeout(100)
        assert not self.workbook.waiting and not self.workbook.faults
        results = [(cell.get_spilling_to_range_or_null_object() or cell).values for cell in cells]
        causes = [self.workbook.causes[cell.top, cell.left] for cell in cells]
        for cell in cells:
            cell.clear()
        return [[[rows[0][0], cause]] if cause else rows for rows, cause in zip(results, causes, strict=True)]

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def press(self, *buttons):
        for name in buttons:
            self.page.get_by_role("button", name=name, exact=True).click()

    def outcome(self, patience=PATIENCE_MS):
        """The failure that the pane shows when the action has ended, if any."""
        settle(self.page, patience)
        assert not self.workbook.faults
        return self.page.text_content("#failure")
