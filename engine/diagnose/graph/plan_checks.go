package graph

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/session/query"
)

// scanned gives a scan's columns, and the types of those that it reads from its files. Spark cuts long schemas short.
func (n *Node) scanned() (columns []string, types map[string]string, isWhole bool) {
	_, rest, _ := strings.Cut(n.Detail, "[")
	list, _, _ := strings.Cut(rest, "]")
	schema, _ := n.Field("ReadSchema")
	fields, isWhole := within(schema, "struct<")
	types = map[string]string{}
	for _, field := range Split(strings.TrimPrefix(fields, "struct<")) {
		if name, t, _ := strings.Cut(field, ":"); t != "" && !strings.HasSuffix(t, "...") {
			types[strings.ToLower(name)] = t
		}
	}
	return Split(list), types, isWhole && !strings.Contains(schema, "...")
}

func (x *exam) readColumnTypes() {
	x.columnTypes = map[string]string{}
	for _, n := range x.nodes {
		if n.isScan() {
			columns, types, _ := n.scanned()
			for _, column := range columns {
				x.columnTypes[column] = types[strings.ToLower(query.WithoutIDs(column))]
			}
		}
	}
}

// unprunedScan knows a table to be partitioned by the columns that its files do not hold.
func (x *exam) unprunedScan(n *Node) {
	if !n.isScan() {
		return
	}
	filters, _ := n.Field("PartitionFilters")
	columns, types, isWhole := n.scanned()
	var keys []string
	for _, column := range columns {
		if name := query.WithoutIDs(column); isWhole && types[strings.ToLower(name)] == "" &&
			!strings.ContainsAny(name[:min(1, len(name))], "_.") {
			keys = append(keys, name)
		}
	}
	// Only the folder of the NULLs is spared by isnotnull.
	list, _ := within(filters, "[")
	prunes := slices.ContainsFunc(Split(list), func(filter string) bool {
		return !strings.HasPrefix(filter, "isnotnull(")
	})
	if _, hasFiles := n.Field("Location"); keys != nil && hasFiles && !prunes {
		x.suspect("no-pruning", finding.Tip, n, "graph.unpruned.title").
			say("graph.unpruned.keys", "table", n.table(), "isNamed", n.table() != "", "keys", keys).
			Code = "table.where(F.col(" + pyspark.Quote(keys[0]) + ") >= first_needed)"
	}
}

// oneTask leaves alone a total or a limit, for which each task sends only a few rows to the last.
func (x *exam) oneTask(n *Node) {
	partitioning := n.partitioning()
	isSingle := n.isShuffle() && strings.HasSuffix(partitioning, "SinglePartition") ||
		n.Name == "Coalesce" && partitioning == "1"
	if len(n.Children) != 1 || !isSingle {
		return
	}
	user := n.above(func(above *Node) bool { return above.keepsRows() })
	switch source := n.Children[0].below((*Node).keepsRows); {
	case source.Is("Limit") || isOneRow(source):
	case user.Is("Window"):
		x.suspect("one-task", finding.Warning, user, "graph.oneTask.title").say("graph.oneTask.window").
			Code = `Window.partitionBy("a column").orderBy("the order")`
	case user != nil && user.IsJoin() && !user.Is("Broadcast"), n.Name == "Coalesce",
		strings.Contains(n.Detail, "REPARTITION"):
		x.suspect("one-task", finding.Tip, n, "graph.oneTask.title").
			say("graph.oneTask.asked", "isCoalesce", n.Name == "Coalesce").
			Code = "# Remove coalesce(1) or repartition(1), or move it after the heavy work."
	}
}

// scannedTwice fires for a table that is read twice, and shuffled by the same key both times.
func (x *exam) scannedTwice() {
	seen := map[string]int{}
	for _, n := range x.nodes {
		if !n.isShuffle() || len(n.Children) != 1 || !strings.Contains(n.Detail, "hashpartitioning(") {
			continue
		}
		scan := n.Children[0].below(func(below *Node) bool {
			return !below.isShuffle() && (below.keepsRows() || below.Is("Filter"))
		})
		location, _ := scan.Field("Location")
		if !scan.isScan() || scan.table() == "" || strings.Contains(location, "...") {
			continue
		}
		same := location + scan.table() + n.partitioning()
		if seen[same]++; seen[same] == 2 {
			x.suspect("double-shuffle", finding.Tip, n, "graph.twice.title").
				say("graph.twice.scanned", "table", scan.table(), "partitioning", n.partitioning()).
				Code = `shared = table.repartition("the key").cache()`
		}
	}
}
