// Package optimize is Catalyst's optimizer: Spark's rules, under Spark's names and in Spark's order, so that the plans
// agree in their text.
//
// This file lists the rules. Each has a file of its own, or shares one with its family, and cases in testdata.
package optimize

import "joinlab/engine/sql/plan"

// batches lists the rules in the order in which they run. A batch may have fewer rules than Spark's of that name.
func (o *optimizer) batches() []batch {
	// These run in more than one batch.
	var (
		oneRowSubqueries = rule{"OptimizeOneRowRelationSubquery", everywhere(transformUp(optimizeOneRowRelationSubquery))}
		pushDown         = rule{"PushDownPredicates", transformDown(pushDownPredicates)}
		pushLimits       = rule{"LimitPushDown", transformDown(limitPushDown)}
		limitWindows     = rule{"LimitPushDownThroughWindow", transformDown(limitPushDownThroughWindow)}
		projectFirst     = rule{"PushProjectionThroughLimitAndOffset", transformDown(pushProjectionThroughLimitAndOffset)}
		removeLimits     = rule{"EliminateLimits", transformDown(eliminateLimits)}
		pruneColumns     = rule{"ColumnPruning", columnPruning}
		collapseProjects = rule{"CollapseProject", transformUp(collapseProject)}
		flattenUnions    = rule{"CombineUnions", transformDown(combineUnions)}
		simplifyBooleans = rule{"BooleanSimplification", transformAllExpressions(booleanSimplification)}
		removeFilters    = rule{"PruneFilters", transformDown(pruneFilters)}
		foldConstants    = rule{"ConstantFolding", transformDown(o.constantFolding)}
		removeAliases    = rule{"RemoveRedundantAliases", o.removeRedundantAliases}
		removeNoops      = rule{"RemoveNoopOperators", transformUp(removeNoopOperators)}
	)
	localRelation := []rule{
		{"ConvertToLocalRelation", transformDown(o.convertToLocalRelation)},
		{"PropagateEmptyRelation", transformUp(propagateEmptyRelation)},
		{"UpdateAttributeNullability", transformUp(updateAttributeNullability)},
	}
	operatorOptimization := []rule{
		// Push operators down.
		{"PushProjectionThroughUnion", transformDown(o.pushProjectionThroughUnion)},
		projectFirst,
		{"ReorderJoin", transformDown(reorderJoin)},
		{"EliminateOuterJoin", eliminateOuterJoin},
		pushDown,
		{"PushDownLeftSemiAntiJoin", transformDown(o.pushDownLeftSemiAntiJoin)},
		{"OptimizeJoinCondition", transformDown(optimizeJoinCondition)},
		pushLimits,
		limitWindows,
		pruneColumns,

		// Merge neighbours.
		{"CollapseRepartition", transformUp(collapseRepartition)},
		collapseProjects,
		{"CollapseWindow", transformUp(collapseWindow)},
		{"EliminateOffsets", transformDown(eliminateOffsets)},
		removeLimits,
		flattenUnions,

		// Simplify what is left.
		{"EliminateWindowPartitions", transformAllExpressions(eliminateWindowPartitions)},
		{"TransposeWindow", transformUp(transposeWindow)},
		{"NullPropagation", transformAllExpressions(nullPropagation)},
		{"RewriteNonCorrelatedExists", transformUp(o.rewriteNonCorrelatedExists)},
		{"ConstantPropagation", transformDown(constantPropagation)},
		{"FoldablePropagation", transformUp(foldablePropagation)},
		{"OptimizeIn", transformAllExpressions(optimizeIn)},
		foldConstants,
		{"ReorderAssociativeOperator", transformAllExpressions(reorderAssociativeOperator)},
		{"LikeSimplification", transformAllExpressions(likeSimplification)},
		simplifyBooleans,
		{"SimplifyConditionals", transformAllExpressions(simplifyConditionals)},
		{"PushFoldableIntoBranches", transformAllExpressions(pushFoldableIntoBranches)},
		{"SimplifyBinaryComparison", transformAllExpressions(simplifyBinaryComparison)},
		{"ReplaceNullWithFalseInPredicate", transformDown(replaceNullWithFalseInPredicate)},
		removeFilters,
		{"SimplifyCasts", transformAllExpressions(simplifyCasts)},
		{"SimplifyCaseConversionExpressions", transformAllExpressions(simplifyCaseConversionExpressions)},
		{"RewriteCorrelatedScalarSubquery", transformUp(o.rewriteCorrelatedScalarSubquery)},
		{"RewriteLateralSubquery", transformUp(o.rewriteLateralSubquery)},
		removeAliases,
		{"RemoveRedundantAggregates", transformUp(removeRedundantAggregates)},
		{"UnwrapCastInBinaryComparison", transformAllExpressions(unwrapCastInBinaryComparison)},
		removeNoops,
		{"CombineConcats", transformAllExpressions(combineConcats)},
	}
	return []batch{
		{"Finish Analysis", once, []rule{
			{"RewriteCollationJoin", everywhere(transformUp(rewriteCollationJoin))},
			{"EliminateResolvedHint", eliminateResolvedHint},
			{"EliminateSubqueryAliases", everywhere(transformUp(eliminateSubqueryAliases))},
			{"EliminateView", everywhere(transformUp(eliminateView))},
			{"ReplaceExpressions", everywhere(transformDown(replaceExpressions))},
			{"RewriteNonCorrelatedExists", everywhere(transformUp(o.rewriteNonCorrelatedExists))},
			{"PullOutGroupingExpressions", everywhere(transformUp(o.pullOutGroupingExpressions))},
		}},
		{"Rewrite With expression", once, []rule{
			{"RewriteWithExpression", everywhere(transformUp(o.rewriteWithExpression))},
		}},
		{"Eliminate Distinct", once, []rule{{"EliminateDistinct", transformAllExpressions(eliminateDistinct)}}},
		{"Inline CTE", once, []rule{{"InlineCTE", inlineCTE}}},
		{"Union", fixedPoint, []rule{removeNoops, flattenUnions}},
		{"LocalRelation early", fixedPoint, localRelation},
		{"Pullup Correlated Expressions", once, []rule{
			oneRowSubqueries,
			{"PullOutNestedDataOuterRefExpressions", transformUp(o.pullOutNestedDataOuterRefExpressions)},
			{"PullupCorrelatedPredicates", transformUp(o.pullupCorrelatedPredicates)},
		}},
		{"Subquery", once, []rule{{"OptimizeSubqueries", transformUp(o.optimizeSubqueries)}, oneRowSubqueries}},
		{"Replace Operators", fixedPoint, []rule{
			{"RewriteExceptAll", transformDown(o.rewriteExceptAll)},
			{"RewriteIntersectAll", transformDown(o.rewriteIntersectAll)},
			{"ReplaceIntersectWithSemiJoin", transformDown(replaceIntersectWithSemiJoin)},
			{"ReplaceExceptWithFilter", transformDown(replaceExceptWithFilter)},
			{"ReplaceExceptWithAntiJoin", transformDown(replaceExceptWithAntiJoin)},
			{"ReplaceDistinctWithAggregate", transformDown(replaceDistinctWithAggregate)},
			{"ReplaceDeduplicateWithAggregate", o.replaceDeduplicateWithAggregate},
		}},
		{"Aggregate", once, []rule{
			{"RemoveLiteralFromGroupExpressions", transformDown(removeLiteralFromGroupExpressions)},
			{"RemoveRepetitionFromGroupExpressions", transformDown(removeRepetitionFromGroupExpressions)},
		}},
		{"Operator Optimization before Inferring Filters", fixedPoint, operatorOptimization},
		{"Infer Filters", once, []rule{
			{"InferFiltersFromGenerate", transformUp(inferFiltersFromGenerate)},
			{"InferFiltersFromConstraints", transformDown(inferFiltersFromConstraints)},
		}},
		{"Operator Optimization after Inferring Filters", fixedPoint, operatorOptimization},
		// Spark repeats these two as one batch, and tags each join so that it gets its extra predicate only once.
		{"Push extra predicate through join", once, []rule{
			{"PushExtraPredicateThroughJoin", transformDown(pushExtraPredicateThroughJoin)},
		}},
		{"Push extra predicate through join", fixedPoint, []rule{pushDown}},
		{"Eliminate Sorts", once, []rule{{"EliminateSorts", transformDown(eliminateSorts)}}},
		{"Decimal Optimizations", once, []rule{{"DecimalAggregates", transformDown(o.decimalAggregates)}}},
		{"Distinct Aggregate Rewrite", once, []rule{
			{"RewriteDistinctAggregates", transformUp(o.rewriteDistinctAggregates)},
		}},
		{"LocalRelation", fixedPoint, localRelation},
		{"Optimize One Row Plan", fixedPoint, []rule{{"OptimizeOneRowPlan", transformUp(optimizeOneRowPlan)}}},
		{"Check Cartesian Products", once, []rule{{"CheckCartesianProducts", transformDown(o.checkCartesianProducts)}}},
		{"RewriteSubquery", once, []rule{
			{"RewritePredicateSubquery", transformDown(o.rewritePredicateSubquery)},
			{"PushPredicateThroughJoin", transformDown(pushPredicateThroughJoin)},
			pushLimits, pruneColumns, collapseProjects, removeAliases, removeNoops,
		}},
		{"NormalizeFloatingNumbers", once, []rule{{"NormalizeFloatingNumbers", transformUp(normalizeFloatingNumbers)}}},
		{"MergeScalarSubqueries", once, []rule{
			{"MergeScalarSubqueries", o.mergeScalarSubqueries},
			{"RewriteDistinctAggregates", everywhere(transformUp(o.rewriteDistinctAggregates))},
			{"RemoveNoopOperators", everywhere(transformUp(removeNoopOperators))},
		}},

		// The next two serve features that the engine lacks, but their general rules run on every plan.
		{"Pushdown Filters from PartitionPruning", fixedPoint, []rule{pushDown}},
		{"Cleanup filters that cannot be pushed down", once, []rule{simplifyBooleans, removeFilters}},
		{"Extract Python UDFs", once, []rule{
			{"ExtractPythonUDFFromJoinCondition", transformUp(o.extractPythonUDFFromJoinCondition)},
			{"CheckCartesianProducts", transformDown(o.checkCartesianProducts)},
			{"ExtractPythonUDFFromAggregate", transformUp(o.extractPythonUDFFromAggregate)},
			{"ExtractPythonUDFs", transformUp(o.extractPythonUDFs)},
			pruneColumns, pushLimits,
			{"PushPredicateThroughNonJoin", transformDown(pushPredicateThroughNonJoin)},
			projectFirst, removeNoops,
		}},
		{"Infer window group limit", once, []rule{
			{"InferWindowGroupLimit", transformDown(inferWindowGroupLimit)},
			pushLimits, limitWindows, foldConstants, removeLimits,
		}},
	}
}

// everywhere applies a rule within subqueries too. Most rules reach those only through OptimizeSubqueries.
var everywhere = plan.WithSubqueries
