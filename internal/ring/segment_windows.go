package ring

import (
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var openFileMapping = windows.NewLazySystemDLL("kernel32.dll").NewProc("OpenFileMappingW")

// segment is a named mapping, beside which each side holds an event while it lives.
type segment struct {
	data           []byte
	name           string
	view           uintptr
	mapping, event windows.Handle
}

func (s *segment) objectName(suffix string) *uint16 {
	name, _ := windows.UTF16PtrFromString(`Local\physbed-` + s.name + suffix) // a checked name has no NUL
	return name
}

func (s *segment) eventName(of side) *uint16 {
	return s.objectName([...]string{hostSide: ":host", viewerSide: ":viewer"}[of])
}

func openSegment(name string) (*segment, error) {
	s := &segment{name: name}
	handle, _, err := openFileMapping.Call(windows.FILE_MAP_WRITE|windows.FILE_MAP_READ, 0, uintptr(unsafe.Pointer(s.objectName(""))))
	if s.mapping = windows.Handle(handle); handle == 0 && errors.Is(err, windows.ERROR_FILE_NOT_FOUND) {
		return nil, ErrNoHost
	} else if handle == 0 {
		return nil, err
	}
	return s, s.mapView(atStream + 1)
}

func createSegment(name string, size int) (*segment, error) {
	s := &segment{name: name}
	if !s.claim(hostSide) {
		return nil, errHostExists
	}
	var err error
	if s.mapping, err = windows.CreateFileMapping(windows.InvalidHandle, nil, windows.PAGE_READWRITE, 0, uint32(size), s.objectName("")); s.mapping == 0 {
		s.close()
		return nil, err
	}
	return s, s.mapView(size)
}

// mapView closes the segment if it fails.
func (s *segment) mapView(least int) (err error) {
	var region windows.MemoryBasicInformation
	if s.view, err = windows.MapViewOfFile(s.mapping, windows.FILE_MAP_WRITE|windows.FILE_MAP_READ, 0, 0, 0); err == nil {
		err = windows.VirtualQuery(s.view, &region, unsafe.Sizeof(region))
	}
	if err == nil && region.RegionSize < uintptr(least) {
		err = errCorrupt
	}
	if err != nil {
		s.close()
		return err
	}
	s.data = unsafe.Slice(*(**byte)(unsafe.Pointer(&s.view)), region.RegionSize)
	return nil
}

// claim tries a few times, since the other side holds the event briefly to see whether it exists.
func (s *segment) claim(own side) bool {
	for range 5 {
		event, err := windows.CreateEvent(nil, 1, 0, s.eventName(own))
		if err == nil {
			s.event = event
			return true
		}
		_ = windows.CloseHandle(event) // there may be none
		time.Sleep(5 * time.Millisecond)
	}
	return false
}

func (s *segment) alive(other side) bool {
	event, err := windows.OpenEvent(windows.SYNCHRONIZE, false, s.eventName(other))
	return err == nil && windows.CloseHandle(event) == nil
}

// close releases whatever was made. The calls fail harmlessly for the rest.
func (s *segment) close() {
	_ = windows.UnmapViewOfFile(s.view)
	_ = windows.CloseHandle(s.mapping)
	_ = windows.CloseHandle(s.event)
}
