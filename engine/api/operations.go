package api

// operations are named after the methods of the JavaScript API.
var operations = map[string]operation{
	"fail":         taking((*Service).fail),
	"ping":         taking((*Service).ping),
	"drop":         taking((*Service).drop),
	"load":         taking((*Service).load),
	"readCells":    taking((*Service).readCells),
	"tableRows":    taking((*Service).tableRows),
	"cleanedFile":  taking((*Service).cleanedFile),
	"exportResult": taking((*Service).exportResult),
	"run":          taking((*Service).run),
	"resultRows":   taking((*Service).resultRows),
	"flows":        taking((*Service).flows),
	"compare":      taking((*Service).compare),
	"pairing":      taking((*Service).pairing),
	"whatIf":       taking((*Service).whatIf),
	"diagnose":     taking((*Service).diagnose),
	"suggestKeys":  taking((*Service).suggestKeys),
	"readPlan":     taking((*Service).readPlan),
	"lineage":      taking((*Service).lineage),
	"fates":        taking((*Service).fates),
	"surveySql":    taking((*Service).surveySQL),
	"runSql":       taking((*Service).runSQL),
	"inspectSql":   taking((*Service).inspectSQL),
	"exportBlock":  taking((*Service).exportBlock),
}
