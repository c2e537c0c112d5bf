package conf

import (
	"slices"
	"strings"
)

// harmless lists the beginnings of SQL settings that cannot change an answer or a plan here: they are about time, logs,
// other systems, or the bytes of files that are never written.
var harmless = strings.Fields(`broadcastTimeout warehouse. catalogImplementation execution.arrow. repl. ui. debug.
	inMemoryColumnarStorage. pyspark. adaptive.logLevel extensions catalog. hive. streaming. execution.pandas.
	execution.pyspark. execution.python. queryExecutionListeners redaction. planChangeLog. avro. thriftServer. iceberg.
	parquet.compression. parquet.output. parquet.outputTimestampType parquet.writeLegacyFormat parquet.fs.
	parquet.datetimeRebaseMode parquet.int96RebaseMode parquet.int96TimestampConversion parquet.columnarReaderBatchSize
	legacy.parquet.datetimeRebaseMode legacy.parquet.int96RebaseMode legacy.avro. orc.compression. orc.impl
	legacy.allowNonEmptyLocationInCTAS legacy.allowCreatingManagedTableUsingNonemptyLocation
	legacy.setCommandRejectsSparkCoreConfs sources.commitProtocolClass sources.parallelPartitionDiscovery.
	files.ignoreCorruptFiles files.ignoreMissingFiles statistics.histogram. sortMergeJoinExec.buffer. windowExec.buffer.
	cartesianProductExec.buffer. maxPlanStringLength analyzer.maxIterations codegen.comments tungsten.enabled`)

// usual has the settings that the engine only knows at Spark's default, which jobs often spell out.
var usual = map[string]string{
	"cbo.enabled": "false", "cbo.joinReorder.enabled": "false", "codegen.wholeStage": "true",
	"constraintPropagation.enabled": "true", "csv.filterPushdown.enabled": "true",
	"execution.pythonUDF.arrow.enabled": "false", "files.maxRecordsPerFile": "0",
	"legacy.timeParserPolicy": "corrected", "mapKeyDedupPolicy": "exception",
	"optimizer.dynamicPartitionPruning.enabled": "true", "optimizer.nestedSchemaPruning.enabled": "true",
	"optimizer.runtime.bloomFilter.enabled": "true", "orc.filterPushdown": "true", "orc.enableVectorizedReader": "true",
	"parquet.enableVectorizedReader": "true", "parquet.filterPushdown": "true", "parquet.mergeSchema": "false",
	"parquet.binaryAsString": "false", "pivotMaxValues": "10000", "sources.default": "parquet",
	"sources.partitionColumnTypeInference.enabled": "true", "storeAssignmentPolicy": "ansi",
	"adaptive.optimizeSkewsInRebalancePartitions.enabled": "true", "bucketing.coalesceBucketsInJoin.enabled": "false",
}

func isUsual(key, value string) bool {
	known, isKnown := usual[strings.TrimPrefix(key, "spark.sql.")]
	return isKnown && strings.EqualFold(known, value)
}

// Matters tells whether a setting bears on answers or plans. Those outside Spark SQL are about resources.
func Matters(key string) bool {
	name, isSQL := strings.CutPrefix(key, "spark.sql.")
	isHarmless := slices.ContainsFunc(harmless, func(start string) bool { return strings.HasPrefix(name, start) })
	return key == ParallelismKey || isSQL && !isHarmless
}
