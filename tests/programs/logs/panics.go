// One failure for each argument. The comments mark lines for the tests.
package main

import (
	"os"
	"runtime/debug"
	"sort"
	"strings"
)

type order struct{ id, total int }

var current *order

func (o *order) sum() int {
	return o.total // mark: read
}

func work(done chan int) {
	done <- current.sum()
}

func fail(cleanup func()) {
	defer cleanup()
	panic("first") // mark: first
}

func main() {
	done := make(chan int)
	switch bug := os.Args[1]; bug {
	case "null":
		println(current.sum()) // mark: call
	case "thread":
		go work(done) // mark: spawn
		<-done
	case "sort":
		sort.Slice(os.Args, func(i, j int) bool { return os.Args[i+9] < bug }) // mark: index
	case "library":
		println(strings.Repeat(bug, -len(bug))) // mark: library
	case "again":
		fail(func() { panic(recover()) })
	case "nested":
		fail(func() { println(current.sum()) })
	case "recovered":
		fail(func() { println("panic:", recover().(string)); debug.PrintStack() })
	case "deadlock":
		<-done // mark: wait
	}
}
