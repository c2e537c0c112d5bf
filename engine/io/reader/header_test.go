package reader

import "testing"

func TestYearsAsNames(t *testing.T) {
	const years = "country string, 2022 bigint, 2023 bigint / Peru¦12¦15"
	check(t, []example{
		{name: "two", text: "country,2022,2023\nPeru,12,15", want: years, note: "yearsAsHeader"},
		{name: "below a title", text: "Sales,,\ncountry,2022,2023\nPeru,12,15", want: years},
		{name: "falling", text: ",2020,2010\nPeru,1.5,", want: "_c0 string, 2020 double, 2010 string / Peru¦1.5¦∅"},
		{name: "months", text: "k,202412,202501\na,1,2", want: "k string, 202412 bigint, 202501 bigint / a¦1¦2"},
		{name: "one", text: "country,2023\nPeru,12\nOman,7", want: "country string, 2023 bigint / Peru¦12 / Oman¦7"},
		{name: "years as data", text: "Ann,2019,2021\nBob,2015,2018",
			want: "_c0 string, _c1 bigint, _c2 bigint / Ann¦2019¦2021 / Bob¦2015¦2018"},
		{name: "amounts", text: "Ann,2000\nBob,3500\nCy,900",
			want: "_c0 string, _c1 bigint / Ann¦2000 / Bob¦3500 / Cy¦900"},
	})
}
