"""The workbook as one web page. `publishing` builds it, and `host` answers its forms in Pyodide."""
