"""The host's end of Office.js: it performs the batches that Excel.run sends, on the objects of fake_excel.py."""

import json
import re

from tests.browser.fake_excel import OfficeError

INSTANTIATE, QUERY, CALL, SET = 1, 2, 3, 4
GLOBAL, NEW, METHOD, PROPERTY, INDEXER, REFERENCE = 1, 2, 3, 4, 5, 6
WEB_BYTES = 5_000_000


class OfficeHost:
    def __init__(self, workbook):
        self.workbook, self.kept = workbook, []
        self.requests, self.unanswered = 0, 0  # how many have come, and how many of the next get no reply

    def respond(self, text):
        request = json.loads(text)
        self.requests += 1
        if self.unanswered and any(action["ActionType"] == QUERY for action in request["Actions"]):
            self.unanswered -= 1
            return '{"reply": null, "calls": []}'
        self.paths, self.objects, results = request["ObjectPaths"], {}, []
        try:
            self._check_size(text)
            for action in request["Actions"]:
                results.append({"ActionId": action["Id"], "Value": self._perform(action)})
            reply = {"Results": results}
            self._check_size(json.dumps(reply))
        except OfficeError as error:
            reply = {"Error": {"Code": error.code, "Message": str(error)}}
        except Exception as error:  # a gap in the stand-in must fail the test, whatever the add-in makes of it
            self.workbook.faults.append(repr(error))
            reply = {"Error": {"Code": "GeneralException", "Message": repr(error)}}
        return json.dumps({"reply": reply, "calls": self.workbook.take_calls()})

    def _check_size(self, text):
        if self.workbook.on_web and len(text) > WEB_BYTES:
            raise OfficeError("RequestPayloadSizeLimitExceeded")

    def _perform(self, action):
        target, kind = self._object(action["ObjectPathId"]), action["ActionType"]
        if target is None or action["Name"].startswith("_"):  # those are the library's own housekeeping
            return None
        if kind == CALL:
            return getattr(target, _snake(action["Name"]))(*self._arguments(action))
        if kind == SET:
            return setattr(target, _snake(action["Name"]), *self._arguments(action))
        assert kind in (INSTANTIATE, QUERY), action
        return self._loaded(target, action.get("QueryInfo", {}).get("Select", ()), kind == QUERY)

    def _loaded(self, target, names, with_items=False):
        if with_items and isinstance(target, list):
            return {"_Items": [self._loaded(item, [name.removeprefix("items/") for name in names]) for item in target]}
        self.kept.append(target)
        values = {name[0].upper() + name[1:]: getattr(target, _snake(name)) for name in names}
        return {"_ReferenceId": str(len(self.kept) - 1), **values}

    def _object(self, number):
        if number not in self.objects:
            self.objects[number] = self._follow(self.paths[str(number)])
        return self.objects[number]

    def _follow(self, path):
        kind = path["ObjectPathType"]
        if kind in (GLOBAL, NEW):
            return self.workbook
        if kind == REFERENCE:
            return self.kept[int(path["Name"])]
        if kind > REFERENCE:
            return None
        parent = self._object(path["ParentObjectPathId"])
        if kind == PROPERTY:
            return getattr(parent, _snake(path["Name"]))
        return getattr(parent, "get_item" if kind == INDEXER else _snake(path["Name"]))(*self._arguments(path))

    def _arguments(self, step):
        given = step.get("ArgumentInfo", {})
        values = given.get("Arguments", [])
        paths = given.get("ReferencedObjectPathIds") or [0] * len(values)
        return [self._object(path) if path else value for value, path in zip(values, paths, strict=True)]


def _snake(name):
    return re.sub(r"(?<=[a-zX])(?=[A-Z])", "_", name).lower()
