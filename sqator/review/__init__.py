"""From scored pairs to a worklist, a page for each doctor and a workbook."""
