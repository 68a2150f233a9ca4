package ring

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// segment is a mapped file in which each side locks a byte while it lives.
type segment struct {
	data  []byte
	file  *os.File
	owned bool
}

func open(name string, flags int) (*segment, error) {
	file, err := os.OpenFile("/dev/shm/physbed-"+name, os.O_RDWR|unix.O_NOFOLLOW|flags, 0o600)
	return &segment{file: file}, err
}

func openSegment(name string) (*segment, error) {
	s, err := open(name, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNoHost
	case errors.Is(err, fs.ErrPermission):
		return nil, errors.New("the stream belongs to another user; run physbed as the game's user, or stream over TCP")
	case err != nil:
		return nil, err
	}
	stat, err := s.file.Stat()
	if err == nil && stat.Size() <= atStream {
		err = ErrNoHost
	}
	if err == nil {
		err = s.mmap(int(stat.Size()))
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func createSegment(name string, size int) (*segment, error) {
	if old, err := open(name, 0); err == nil {
		old.owned = old.claim(hostSide)
		if old.close(); !old.owned {
			return nil, errHostExists
		}
	}
	s, err := open(name, os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, err
	}
	if s.owned = s.claim(hostSide); !s.owned {
		err = errHostExists
	} else if err = unix.Fallocate(int(s.file.Fd()), 0, 0, int64(size)); err == nil { // a full /dev/shm fails here, not with a signal later
		err = s.mmap(size)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *segment) mmap(size int) (err error) {
	s.data, err = unix.Mmap(int(s.file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return err
}

func (s *segment) claim(own side) bool {
	return unix.FcntlFlock(s.file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Start: int64(own), Len: 1}) == nil
}

func (s *segment) alive(other side) bool {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(other), Len: 1}
	return unix.FcntlFlock(s.file.Fd(), unix.F_OFD_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}

func (s *segment) close() {
	if s.owned {
		_ = os.Remove(s.file.Name()) // the next host clears away what is left
	}
	if s.data != nil {
		_ = unix.Munmap(s.data) // it fails only for what was never mapped
	}
	s.file.Close()
}
