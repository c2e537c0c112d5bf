package cluster

import (
	"sync"

	"joinlab/engine/data/message"
)

// localLink joins goroutines. mail[to][from] carries messages in order.
type localLink struct {
	rank int
	mail [][]chan []byte
}

func (l localLink) Rank() int                     { return l.rank }
func (l localLink) Size() int                     { return len(l.mail) }
func (localLink) Report(message.Message, float64) {}
func (localLink) IsCancelled() bool               { return false }

func (l localLink) Swap(out [][]byte) [][]byte {
	for to, message := range out {
		// A copy, as between real workers. Its capacity keeps even a tiny one aligned.
		l.mail[to][l.rank] <- append(make([]byte, 0, len(message)+16), message...)
	}
	in := make([][]byte, len(out))
	for from := range in {
		in[from] = <-l.mail[l.rank][from]
	}
	return in
}

// Local serves a request on workers within this process, and returns the leader's answer.
// It needs no JavaScript event to finish.
func Local[T any](workers int, work func(*Worker) (T, error)) (T, error) {
	mail := make([][]chan []byte, workers)
	for to := range mail {
		for range workers {
			mail[to] = append(mail[to], make(chan []byte, 1))
		}
	}
	var peers sync.WaitGroup
	defer peers.Wait()
	for rank := 1; rank < workers; rank++ {
		peers.Go(func() { _, _ = Serve(localLink{rank, mail}, work) })
	}
	return Serve(localLink{0, mail}, work)
}

// aloneLink is one worker without its peers.
type aloneLink struct {
	localLink
	request Link
}

func (l aloneLink) IsCancelled() bool { return l.request.IsCancelled() }

// Alone does a part of a request on this worker only.
func Alone[T any](request Link, work func(*Worker) (T, error)) (T, error) {
	return Serve(aloneLink{localLink{0, [][]chan []byte{{make(chan []byte, 1)}}}, request}, work)
}
