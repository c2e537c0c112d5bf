package table

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestTheCalendarIsThatOfPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range int64(2 * cycleDays) {
		days := round - cycleDays/2
		if round > cycleDays {
			days = int64(int32(random.Uint32())) >> random.IntN(16)
		}
		want := time.Unix(days*SecondsPerDay, 0).UTC()
		year, month, day := DateOf(days)
		if year != want.Year() || month != int(want.Month()) || day != want.Day() {
			t.Fatalf("day %d is %d-%d-%d, want %v", days, year, month, day, want)
		}
		if back, exists := Days(year, month, day); !exists || back != days {
			t.Fatalf("%v is day %d, want %d", want, back, days)
		}
		if _, exists := Days(year, month, day+1); exists != (want.AddDate(0, 0, 1).Day() > 1) {
			t.Fatalf("the month is taken to go on after %v: %t", want, exists)
		}
	}
}

func TestTimesAreWrittenAsPackageTimeWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		unit := powersOfTen[random.IntN(8)].LowBits()
		micros := int64(random.Uint64()) >> random.IntN(20) / int64(unit) * int64(unit)
		instant := time.UnixMicro(micros).UTC()
		want := instant.Format("2006-01-02 15:04:05.999999")
		if instant.Year() > 9999 {
			want = "+" + want
		}
		if got := string(AppendTemporal([]byte("0"), TimestampType, micros)); got != "0"+want {
			t.Fatalf("%d is written as %s, want %s", micros, got[1:], want)
		}
	}
}

func TestShortDoublesAreWrittenAsAllOthersAre(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		number := float64(int64(random.Uint64())>>(8+random.IntN(56))) / math.Pow10(random.IntN(12))
		if got, want := string(AppendDouble(nil, number)), formatFloating(number, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
