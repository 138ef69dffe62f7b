package bridge

import (
	"math"
	"math/big"
	"testing"
)

func TestSizesNeverWrapAround(t *testing.T) {
	values := []int{math.MinInt, math.MinInt + 1, -1 << 32, -1, 0, 1, 3, 1 << 31, 1 << 32, 1 << 62, math.MaxInt - 1}
	for name, op := range map[string]struct {
		saturating func(a, b int) int
		exact      func(z, a, b *big.Int) *big.Int
	}{"Add": {Add, (*big.Int).Add}, "Sub": {Sub, (*big.Int).Sub}, "Mul": {Mul, (*big.Int).Mul}} {
		for _, a := range values {
			for _, b := range values {
				want, exact := math.MaxInt, op.exact(new(big.Int), big.NewInt(int64(a)), big.NewInt(int64(b)))
				if exact.IsInt64() {
					want = int(exact.Int64())
				}
				if got := op.saturating(a, b); got != want {
					t.Errorf("%s(%d, %d) is %d, not %d", name, a, b, got, want)
				}
			}
		}
	}
	if got := [...]int{Sub(Size(uint64(math.MaxUint64)), 1<<62), Div(64, 32), Div(65, 32)}; got != [...]int{math.MaxInt, 2, 3} {
		t.Errorf("got %v", got)
	}
}

func TestCheckRange(t *testing.T) {
	for i, c := range []struct {
		err  error
		fits bool
	}{
		{CheckRange[int32]("", math.MinInt32), true}, {CheckRange[int32]("", math.MinInt32-1), false},
		{CheckRange[uint32]("", math.MaxUint32), true}, {CheckRange[uint32]("", math.MaxUint32+1), false},
		{CheckRange[uint64]("", math.MaxInt), true}, {CheckRange[uint64]("", -1), false}, {CheckRange[uint8]("", -256), false},
	} {
		if (c.err == nil) != c.fits {
			t.Errorf("case %d: %v", i, c.err)
		}
	}
}
