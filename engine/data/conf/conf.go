// Package conf holds the Spark settings that the engine honours.
package conf

import (
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// The names of settings that other packages set or print.
const (
	ANSIKey        = "spark.sql.ansi.enabled"
	CaseKey        = "spark.sql.caseSensitive"
	PartitionsKey  = "spark.sql.shuffle.partitions"
	ParallelismKey = "spark.default.parallelism"
	ThresholdKey   = "spark.sql.autoBroadcastJoinThreshold"
	AdaptiveKey    = "spark.sql.adaptive.enabled"
	ZoneKey        = "spark.sql.session.timeZone"

	MinFilePartitionsKey = "spark.sql.files.minPartitionNum"
)

// MaxPartitions limits every count of partitions.
const MaxPartitions = 4096

// Settings has Spark 4.1's meanings. Sizes are in bytes.
type Settings struct {
	ANSI, CaseSensitive, CrossJoin, PreferSortMerge              bool
	FailAmbiguousSelfJoin, ReusesExchanges, SubstitutesVariables bool
	ShufflePartitions, Parallelism                               int
	BroadcastThreshold                                           int64

	Zone *table.Zone

	PartitionOverwrite            OverwriteMode
	Bucketing, DropsIdleBucketing bool
	MaxRecursion                  int

	MaxFilePartition, FileOpenCost int64
	// MinFilePartitions is 0 where the parallelism stands in for it.
	MinFilePartitions int

	Adaptive, LocalReads                        bool
	AdaptiveBroadcastThreshold, LocalHashLimit  int64
	SparseRatio                                 float64
	Coalesce, ParallelismFirst                  bool
	AdvisorySize, MinPartitionSize, SkewMinimum int64
	SkewJoin, ForceSkewJoin                     bool
	SkewFactor                                  float64
}

// OverwriteMode says whether overwriting replaces all partitions, or only those that get rows.
type OverwriteMode string

// The modes.
const (
	Static  OverwriteMode = "static"
	Dynamic OverwriteMode = "dynamic"
)

// Default is Spark's defaults, but with 4 shuffle partitions and a parallelism of 4.
func Default() Settings {
	return Settings{
		Zone: table.UTC, ANSI: true, CrossJoin: true, PreferSortMerge: true, ShufflePartitions: 4, Parallelism: 4,
		FailAmbiguousSelfJoin: true, ReusesExchanges: true, SubstitutesVariables: true,
		PartitionOverwrite: Static, Bucketing: true, DropsIdleBucketing: true, MaxRecursion: 100,
		BroadcastThreshold: 10 << 20, MaxFilePartition: 128 << 20, FileOpenCost: 4 << 20,
		Adaptive: true, LocalReads: true, AdaptiveBroadcastThreshold: 10 << 20, SparseRatio: 0.2,
		Coalesce: true, ParallelismFirst: true, AdvisorySize: 64 << 20, MinPartitionSize: 1 << 20,
		SkewJoin: true, SkewFactor: 5, SkewMinimum: 256 << 20,
	}
}

const adaptiveThresholdKey = "spark.sql.adaptive.autoBroadcastJoinThreshold"

func (s *Settings) fields() map[string]any {
	const sql, adaptive = "spark.sql.", "spark.sql.adaptive."
	return map[string]any{
		ZoneKey: &s.Zone, ANSIKey: &s.ANSI, PartitionsKey: &s.ShufflePartitions, ParallelismKey: &s.Parallelism,
		ThresholdKey: &s.BroadcastThreshold, AdaptiveKey: &s.Adaptive,
		adaptiveThresholdKey: &s.AdaptiveBroadcastThreshold,

		CaseKey:                                &s.CaseSensitive,
		sql + "analyzer.failAmbiguousSelfJoin": &s.FailAmbiguousSelfJoin,
		sql + "exchange.reuse":                 &s.ReusesExchanges,
		sql + "variable.substitute":            &s.SubstitutesVariables,
		sql + "crossJoin.enabled":              &s.CrossJoin,
		sql + "join.preferSortMergeJoin":       &s.PreferSortMerge,
		sql + "files.maxPartitionBytes":        &s.MaxFilePartition,
		sql + "files.openCostInBytes":          &s.FileOpenCost,
		MinFilePartitionsKey:                   &s.MinFilePartitions,

		sql + "sources.partitionOverwriteMode":             &s.PartitionOverwrite,
		sql + "sources.bucketing.enabled":                  &s.Bucketing,
		sql + "sources.bucketing.autoBucketedScan.enabled": &s.DropsIdleBucketing,
		sql + "cteRecursionLevelLimit":                     &s.MaxRecursion,

		adaptive + "localShuffleReader.enabled":               &s.LocalReads,
		adaptive + "maxShuffledHashJoinLocalMapThreshold":     &s.LocalHashLimit,
		adaptive + "nonEmptyPartitionRatioForBroadcastJoin":   &s.SparseRatio,
		adaptive + "advisoryPartitionSizeInBytes":             &s.AdvisorySize,
		adaptive + "coalescePartitions.enabled":               &s.Coalesce,
		adaptive + "coalescePartitions.parallelismFirst":      &s.ParallelismFirst,
		adaptive + "coalescePartitions.minPartitionSize":      &s.MinPartitionSize,
		adaptive + "skewJoin.enabled":                         &s.SkewJoin,
		adaptive + "skewJoin.skewedPartitionFactor":           &s.SkewFactor,
		adaptive + "skewJoin.skewedPartitionThresholdInBytes": &s.SkewMinimum,
		adaptive + "forceOptimizeSkewedJoin":                  &s.ForceSkewJoin,
	}
}

// Parse applies settings, by their real names, to the defaults.
func Parse(values map[string]string) (Settings, error) {
	settings := Default()
	fields := settings.fields()
	for _, key := range table.SortedKeys(values) {
		if err := set(fields[key], key, strings.TrimSpace(values[key])); err != nil {
			return settings, fault.In(err, "conf")
		}
	}
	if _, isSet := values[adaptiveThresholdKey]; !isSet {
		settings.AdaptiveBroadcastThreshold = settings.BroadcastThreshold
	}
	return settings, nil
}

func set(field any, key, value string) (err error) {
	wanted := "number"
	switch field := field.(type) {
	case *bool:
		*field, wanted = strings.EqualFold(value, "true"), "boolean"
		if !*field && !strings.EqualFold(value, "false") {
			err = strconv.ErrSyntax
		}
	case *int:
		// Databricks takes this for "let adaptive execution decide".
		if key == PartitionsKey && value == "auto" {
			return nil
		}
		if *field, err = strconv.Atoi(value); err == nil {
			return CheckPartitions(*field, key)
		}
	case **table.Zone:
		if *field = table.FindZone(value); *field == nil {
			return fault.New("INVALID_CONF_VALUE.TIME_ZONE", "conf.unknownZone", "zone", value)
		}
	case *OverwriteMode:
		if *field = OverwriteMode(strings.ToLower(value)); *field != Static && *field != Dynamic {
			return fault.New("INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS", "conf.overwriteMode", "key", key)
		}
	case *int64:
		*field, err = ParseBytes(value)
		wanted = "size"
	case *float64:
		*field, err = strconv.ParseFloat(value, 64)
	default:
		return checkUnknown(key, value)
	}
	if err != nil {
		return fault.New("INVALID_CONF_VALUE.TYPE_MISMATCH", "conf.typeMismatch",
			"key", key, "wanted", wanted, "value", value)
	}
	return nil
}

func checkUnknown(key, value string) error {
	if Matters(key) && !isUsual(key, value) {
		return fault.Unsupported("conf.setting", "key", key)
	}
	return nil
}

// CheckPartitions refuses a count of partitions that is out of range. what is a name, or a message.Message.
func CheckPartitions(count int, what any) error {
	switch {
	case count < 1:
		return fault.New("INVALID_CONF_VALUE.REQUIREMENT", "conf.tooFewPartitions", "what", what)
	case count > MaxPartitions:
		return fault.New(fault.LimitExceeded, "conf.tooManyPartitions", "what", what, "limit", MaxPartitions)
	}
	return nil
}

// ParseBytes reads a size such as "10m" or "-1".
func ParseBytes(value string) (int64, error) {
	digits := strings.TrimSuffix(strings.ToLower(value), "b")
	shift := 0
	if digits != "" {
		if unit := strings.IndexByte("kmgtp", digits[len(digits)-1]); unit >= 0 {
			digits, shift = digits[:len(digits)-1], 10*(unit+1)
		}
	}
	number, err := strconv.ParseInt(digits, 10, 64-shift)
	return number << shift, err
}

// SameName compares the names of columns or tables.
func (s Settings) SameName(a, b string) bool {
	return a == b || !s.CaseSensitive && strings.EqualFold(a, b)
}
