package proc

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Native returns the processes of this machine.
func Native(fs.FS, int) Table { return win32{win32Kernel{}, os.Getpid()} }

func identify(fs.FileInfo) (fileID, bool) { return fileID{}, false }

type win32Kernel struct{}

type handle windows.Handle

func (h handle) Close() error { return windows.CloseHandle(windows.Handle(h)) }

func (h handle) ReadAt(p []byte, address int64) (int, error) {
	var n uintptr
	err := windows.ReadProcessMemory(windows.Handle(h), uintptr(address), &p[0], uintptr(len(p)), &n)
	return int(n), err
}

func (win32Kernel) hostname() string {
	name, _ := os.Hostname() // without one, no recorded domain matches
	return name
}

func (win32Kernel) snapshot() (list []Process, err error) {
	h, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, err
	}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(h, &entry); err == nil; err = windows.Process32Next(h, &entry) {
		list = append(list, Process{PID: int(entry.ProcessID), Parent: int(entry.ParentProcessID), Comm: windows.UTF16ToString(entry.ExeFile[:])})
	}
	return list, handle(h).Close()
}

func (win32Kernel) created(pid int) (uint64, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return 0, ErrGone
	}
	if err != nil {
		return 0, err
	}
	const stillActive = 259
	var code uint32
	var created, exited, kernel, user windows.Filetime
	err = errors.Join(windows.GetExitCodeProcess(h, &code), windows.GetProcessTimes(h, &created, &exited, &kernel, &user), handle(h).Close())
	if err == nil && code != stillActive {
		err = ErrGone
	}
	return uint64(created.HighDateTime)<<32 | uint64(created.LowDateTime), err
}

func (win32Kernel) memory(pid int) (processMemory, uint64, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return nil, 0, err
	}
	var info [6]uintptr // PROCESS_BASIC_INFORMATION, whose second word is the PEB's address
	if err := windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation,
		unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil); err != nil {
		return nil, 0, errors.Join(err, handle(h).Close())
	}
	return handle(h), uint64(info[1]), nil
}

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

func (win32Kernel) listeners(family int) []byte {
	const ownerPIDListener = 3
	table := make([]byte, 256<<10) // room for thousands
	size := uint32(len(table))
	if getExtendedTCPTable.Find() != nil {
		return nil
	}
	status, _, _ := getExtendedTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, uintptr(family), ownerPIDListener, 0)
	if status != 0 {
		return nil
	}
	return table
}

func (win32Kernel) foreign(pid int) bool {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = handle(h).Close() }()
	var token windows.Token
	if windows.OpenProcessToken(h, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer func() { _ = token.Close() }()
	theirs, err := token.GetTokenUser()
	own, ownErr := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && ownErr == nil && !theirs.User.Sid.Equals(own.User.Sid)
}

func (win32Kernel) fileUsers(path string) ([]byte, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	// Opened for its attributes only and fully shared, the file is in nobody's way.
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	h, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return nil, err
	}
	const fileProcessIDsUsingFileInformation = 47
	answer := make([]byte, 8<<10) // room for a thousand processes
	var status windows.IO_STATUS_BLOCK
	err = windows.NtQueryInformationFile(h, &status, &answer[0], uint32(len(answer)), fileProcessIDsUsingFileInformation)
	return answer, errors.Join(err, handle(h).Close())
}
