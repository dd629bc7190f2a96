package slow

import (
	"testing"
	"time"
)

func TestSlow(t *testing.T) {
	t.Parallel()
	time.Sleep(time.Hour) // mark: sleep
}

func TestBeside(t *testing.T) {
	t.Parallel()
	time.Sleep(time.Hour)
}
