// One record, because the driver's cost is per record. The revision is read after the rows: if it
// is still the one seen before, no write touched them.
CALL () {
%QUESTION%
}
WITH collect([%COLUMNS%]) AS rows
OPTIONAL MATCH (study:Study {program: 'regulome'})
RETURN study.revision, size(rows), rows[$offset..$offset + $limit]
