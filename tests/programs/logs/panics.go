// One failure for each argument. The comments mark lines for the tests.
package main

import (
	"os"
	"runtime"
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
	panic("first,\nin two lines") // mark: first
}

func descend(depth int) int {
	if depth == 0 {
		panic("deep") // mark: deep
	}
	return descend(depth-1) + 1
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
	case "twice":
		defer func() { println(current.id) }() // mark: second
		println(current.sum())
	case "logged":
		fail(func() {
			stack := make([]byte, 4096)
			println("panic:", recover().(string), "\n")
			println(string(stack[:runtime.Stack(stack, false)]))
		})
	case "deep":
		descend(500)
	case "deadlock":
		<-done // mark: wait
	}
}
