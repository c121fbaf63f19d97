"""This Python runs in the browser, under Pyodide. static/worker.js hands each request to requests.py."""
