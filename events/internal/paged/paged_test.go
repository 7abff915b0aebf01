package paged

import "testing"

func TestRowsKeepTheirNumbersAcrossPages(t *testing.T) {
	var l List[int32, int32]
	for row := range int32(2*pageSize + 1) {
		l.Add(row + 1)
	}
	for i := range l.Last() + 1 {
		if *l.At(i) != i {
			t.Fatalf("row %d holds %d", i, *l.At(i))
		}
	}
}
