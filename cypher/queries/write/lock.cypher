// Leaves no node, but holds the name's index entry until the transaction ends or its client dies.
CREATE (l:Lock {name: $name})
DELETE l
