package table

// The Gregorian calendar in plain arithmetic, which is many times quicker than package time under WebAssembly.
// Years begin in March here, so that a leap day is the last of its year. Dates are shifted by whole cycles of
// 400 years, so that no number is negative.
const (
	cycleDays     = 146_097
	shiftedCycles = 1 << 23
	// shiftedEpoch is 1970-01-01, counted from the first of March of the shifted year 0.
	shiftedEpoch = shiftedCycles*cycleDays + 719_468
	// lastYear is Java's.
	lastYear = 999_999_999
)

// MonthLength counts the days of a month.
func MonthLength(year, month int) int {
	if month != 2 {
		return 30 + (month+month>>3)&1
	}
	return 28 + int(Bit(year&3 == 0 && (year%100 != 0 || year%400 == 0)))
}

// Days counts from 1970 to a date, if it exists.
func Days(year, month, day int) (int64, bool) {
	if max(year, -year) > lastYear || month < 1 || month > 12 || day < 1 || day > MonthLength(year, month) {
		return 0, false
	}
	months := uint64((year+400*shiftedCycles)*12 + month - 3)
	years := months / 12
	first := years*365 + years/4 - years/100 + years/400 + (months%12*153+2)/5
	return int64(first) + int64(day-1) - shiftedEpoch, true
}

// DateOf is the inverse of Days. A century has a quarter of a cycle's days, and a year a quarter of 1461.
func DateOf(days int64) (year, month, day int) {
	quarters := 4*uint64(days+shiftedEpoch) + 3
	century, inCentury := quarters/cycleDays, quarters%cycleDays|3
	inYear := inCentury % 1461 / 4
	fromMarch := (5*inYear + 2) / 153
	year, month = int(100*century+inCentury/1461)-400*shiftedCycles, int(fromMarch)+3
	if month > 12 {
		year, month = year+1, month-12
	}
	return year, month, int(inYear-(153*fromMarch+2)/5) + 1
}

// SplitDay parts a time in microseconds into its day and the time since that began.
func SplitDay(micros int64) (days, clock int64) {
	days = FloorDiv(micros, MicrosPerDay)
	return days, micros - days*MicrosPerDay
}
