"""One static site is both a web page and an Office.js add-in. This folder builds it; engine/ runs in it."""
