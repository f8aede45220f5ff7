"""Each template is one module with `fill(book)`, which adds its sheets to an empty workbook."""
