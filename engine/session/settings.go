package session

import (
	"maps"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
)

// defaults has the text that spark.conf.get gives for a setting which was never set.
var defaults = map[string]string{
	conf.ANSIKey: "true", conf.PartitionsKey: "4", conf.ThresholdKey: "10485760b",
	conf.AdaptiveKey: "true", conf.ZoneKey: "UTC",

	"spark.sql.analyzer.failAmbiguousSelfJoin": "true",

	"spark.sql.sources.partitionOverwriteMode": "STATIC",
	"spark.sql.sources.bucketing.enabled":      "true",

	"spark.sql.caseSensitive":            "false",
	"spark.sql.crossJoin.enabled":        "true",
	"spark.sql.join.preferSortMergeJoin": "true",
	"spark.sql.files.maxPartitionBytes":  "134217728b",
	"spark.sql.files.openCostInBytes":    "4194304b",
	"spark.sql.broadcastTimeout":         "300000ms",

	"spark.sql.adaptive.localShuffleReader.enabled":               "true",
	"spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold":     "0b",
	"spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin":   "0.2",
	"spark.sql.adaptive.advisoryPartitionSizeInBytes":             "67108864b",
	"spark.sql.adaptive.coalescePartitions.enabled":               "true",
	"spark.sql.adaptive.coalescePartitions.parallelismFirst":      "true",
	"spark.sql.adaptive.coalescePartitions.minPartitionSize":      "1048576b",
	"spark.sql.adaptive.skewJoin.enabled":                         "true",
	"spark.sql.adaptive.skewJoin.skewedPartitionFactor":           "5.0",
	"spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "268435456b",
	"spark.sql.adaptive.forceOptimizeSkewedJoin":                  "false",
}

// Configure replaces all settings, unless one of them is wrong.
func (s *Session) Configure(values map[string]string) error {
	settings, err := conf.Parse(mattering(values))
	if err == nil {
		s.values, s.Settings = values, settings
	}
	return err
}

// Set changes one.
func (s *Session) Set(key, value string) error {
	values := maps.Clone(s.values)
	values[key] = value
	return s.Configure(values)
}

// Unset gives one its default.
func (s *Session) Unset(key string) error {
	values := maps.Clone(s.values)
	delete(values, key)
	return s.Configure(values)
}

// Conf has the settings that have been set and can change an answer.
func (s *Session) Conf() map[string]string { return mattering(s.values) }

func mattering(values map[string]string) map[string]string {
	kept := maps.Clone(values)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !conf.Matters(key) })
	return kept
}

// Get gives nil for a setting that is not set, if the caller has a default of its own.
func (s *Session) Get(key string, hasDefault bool) (*string, error) {
	if value, isSet := s.values[key]; isSet {
		return &value, nil
	}
	value, isKnown := defaults[key]
	switch {
	case hasDefault && key != conf.PartitionsKey:
		return nil, nil
	case isKnown:
		return &value, nil
	case conf.Matters(key) && key != conf.ParallelismKey:
		return nil, fault.Unsupported("session.settingDefault", "key", key)
	}
	return nil, fault.New("SQL_CONF_NOT_FOUND", "session.settingNotSet", "key", key)
}
