package kernel

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symgen/symgen/generated/hiprtc"
	"github.com/symgen/symgen/generated/nvrtc"
)

// compileWithNVRTC returns a cubin for a compute capability such as 90, or PTX if NVRTC is older than the device.
func compileWithNVRTC(rtc *nvrtc.Lib, p *Program, capability int, options []string) (image []byte, err error) {
	if !hasOption(options, "--gpu-architecture", "-arch") {
		supported, err := rtc.GetSupportedArchs()
		if err != nil {
			return nil, err
		}
		options = append([]string{"--gpu-architecture=" + architectureFor(capability, supported)}, options...)
	}
	// NVRTC refuses host functions, even the mere prototypes of cuda.h.
	if !hasOption(options, "--device-as-default-execution-space", "-default-device") {
		options = append(slices.Clip(options), "-default-device")
	}
	places := toolkitFolders(rtc.Info().Path)
	found := slices.IndexFunc(places, hasToolkitHeaders)
	if found >= 0 {
		options = append(slices.Clip(options), "-I"+places[found], "-I"+filepath.Join(places[found], "cccl"))
	}
	texts, names := p.headers(nvrtcHeaders(found >= 0))
	program, err := rtc.CreateProgram(p.source(), p.Files[0].Name, texts, names)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rtc.DestroyProgram(&program)) }()
	if err := rtc.CompileProgram(program, options); err != nil {
		log, _ := rtc.GetProgramLog(program) // The first error is the one to report.
		if found < 0 && strings.Contains(log, "open source file") {
			log += "\nThe CUDA toolkit's headers, such as cuda_fp16.h, are in none of " + strings.Join(places, ", ") +
				". Set CUDA_HOME, or give their folder with the option -I."
		}
		return nil, withLog(err, log)
	}
	if image, err = rtc.GetCUBIN(program); err != nil || len(image) > 0 {
		return image, err
	}
	ptx, err := rtc.GetPTX(program)
	return []byte(ptx), err
}

func architectureFor(capability int, supported []int32) string {
	nearest := 0
	for _, known := range supported {
		if int(known) <= capability {
			nearest = max(nearest, int(known))
		}
	}
	if nearest == 0 || nearest == capability {
		return fmt.Sprint("sm_", capability)
	}
	return fmt.Sprint("compute_", nearest)
}

// toolkitFolders returns where the toolkit's headers may be, starting with those that were installed with NVRTC.
func toolkitFolders(library string) (folders []string) {
	if resolved, err := filepath.EvalSymlinks(library); err == nil {
		library = resolved
	}
	// CUDA 12's wheels have a folder for each library, and CUDA 13 has a further level on Windows.
	for _, relative := range []string{"../include", "../../cuda_runtime/include", "../../include"} {
		folders = append(folders, filepath.Join(filepath.Dir(library), relative))
	}
	for _, root := range []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), "/usr/local/cuda"} {
		if root != "" {
			folders = append(folders, filepath.Join(root, "include"))
		}
	}
	return folders
}

func hasToolkitHeaders(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "cuda_fp16.h"))
	return err == nil
}

// compileWithHIPRTC returns a code object for an architecture such as gfx1100.
func compileWithHIPRTC(rtc *hiprtc.Lib, p *Program, architecture string, options []string) (image []byte, err error) {
	if !hasOption(options, "--offload-arch", "--gpu-architecture") {
		options = append([]string{"--offload-arch=" + architecture}, options...)
	}
	texts, names := p.headers(hiprtcHeaders())
	program, err := rtc.CreateProgram(p.source(), p.Files[0].Name, texts, names)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rtc.DestroyProgram(&program)) }()
	if err := rtc.CompileProgram(program, options); err != nil {
		log, _ := rtc.GetProgramLog(program) // The first error is the one to report.
		return nil, withLog(err, log)
	}
	return rtc.GetCode(program)
}

func hasOption(options []string, names ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		return slices.Contains(names, name)
	})
}

func withLog(err error, log string) error { return fmt.Errorf("%w\n%s", err, strings.TrimSpace(log)) }

func (p *Program) source() string { return p.Files[0].Text + p.Checks }

// headers returns the program's included files, and those of the substitutes that have another name.
func (p *Program) headers(substitutes []File) (texts, names []string) {
	for _, f := range slices.Concat(p.Files[1:], substitutes) {
		if !slices.Contains(names, f.Name) {
			texts, names = append(texts, f.Text), append(names, f.Name)
		}
	}
	return texts, names
}
