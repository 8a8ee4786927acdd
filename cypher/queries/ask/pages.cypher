// Asks one question for several callers, and answers in one record: the driver's cost is per record.
// The revision is read after the rows. If it is still the one seen before, no write touched them.
UNWIND $askings AS asking
CALL (asking) {
  CALL (asking) {
%QUESTION%
  }
  WITH collect([%COLUMNS%]) AS rows
  RETURN [size(rows), rows[asking.offset..asking.offset + asking.limit]] AS page
}
WITH collect(page) AS pages
OPTIONAL MATCH (study:Study {program: 'regulome'})
RETURN study.revision, pages
