package majors

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
)

// version is major, minor and patch.
type version [3]int

func parseVersion(text string) (v version) {
	_, _ = fmt.Sscanf(text, "%d.%d.%d", &v[0], &v[1], &v[2]) // The last parts are optional.
	return v
}

// versionOf returns the version of a snapshot's headers, if the manifest has one macro for it and says how to read that.
func versionOf(settings model.VersionSettings, s *model.Snapshot) (v version, known bool) {
	if len(settings.Macros) != 1 {
		return v, false
	}
	code, known := s.Versions[settings.Macros[0]]
	for _, c := range settings.Codes {
		if c.Below == 0 || code < c.Below {
			return version{int(code / c.Major), int(code % c.Major / c.Minor), int(code % c.Minor)}, known
		}
	}
	return v, false
}

// Accepts reports whether Load takes a library of some release of that major version.
func Accepts(settings model.VersionSettings, major int) bool {
	return parseVersion(settings.Oldest)[0] <= major && (settings.NewestMajor == 0 || major <= settings.NewestMajor)
}

// isOwn reports whether the manifest's own file has a key, which is then not inherited.
func isOwn(m *model.Manifest, key string) bool {
	pos, stated := m.Places[key]
	return stated && pos.File == m.File
}

// checkVersions wants each snapshot to be of the version that it is listed under, and one for each that Load accepts.
func (mg *merger) checkVersions(first *model.Snapshot, others map[int]*model.Snapshot) {
	m := mg.manifest
	if _, stated := m.Places["version.major"]; !stated {
		mg.report(m.Place("majors"), "say with major under [version] which version the manifest's own snapshot is of")
		return
	}
	if others[m.Version.Major] != nil {
		mg.report(m.Place("majors", strconv.Itoa(m.Version.Major)), "%d is the version of the manifest's own snapshot: list only the others", m.Version.Major)
		return
	}
	all := maps.Clone(others)
	all[m.Version.Major] = first
	majors := slices.Sorted(maps.Keys(all))
	for _, major := range majors {
		pos := m.Place("majors", strconv.Itoa(major))
		if major == m.Version.Major {
			pos = m.Place("version", "major")
		} else if !Accepts(m.Version, major) {
			mg.report(pos, "Load would refuse version %d: see oldest and newest_major under [version]", major)
		}
		if v, known := versionOf(m.Version, all[major]); known && v[0] != major {
			mg.report(pos, "this snapshot is of version %d.%d, not of %d", v[0], v[1], major)
		}
	}
	// What a manifest makes of the range of a built-in library is its own choice.
	if m.Version.Function == "" || !isOwn(m, "majors") {
		return
	}
	if m.Version.Oldest == "" {
		m.Version.Oldest = strconv.Itoa(majors[0])
	}
	if m.Version.NewestMajor == 0 {
		m.Version.NewestMajor = majors[len(majors)-1]
	}
	for major := parseVersion(m.Version.Oldest)[0]; major <= m.Version.NewestMajor; major++ {
		if all[major] == nil {
			mg.report(m.Place("majors"), "Load would accept version %d, which has no snapshot here", major)
			return
		}
	}
}

// ForHeaders adapts a manifest that inherits from a built-in library to headers of its own, so that the package loads
// the version that they are of, and no other major version. What the manifest says itself stands. namesFiles tells
// that the library's file names are not the inherited ones.
func ForHeaders(m *model.Manifest, s *model.Snapshot, namesFiles bool) (_ *model.Manifest, diagnostics model.Diagnostics) {
	m = cloneSettings(m)
	v, known := versionOf(m.Version, s)
	oldest, newest := parseVersion(m.Version.Oldest), m.Version.NewestMajor
	switch {
	case !known && namesFiles:
		oldest, newest = version{}, 0
	case !known:
		return m, nil
	case newest != 0:
		if !Accepts(m.Version, v[0]) && !namesFiles {
			diagnostics.Add(model.Warning, model.CodeManifest, m.Place(), "",
				"the headers are of version %d.%d, whose file name %s does not know: give it with --soname", v[0], v[1], m.Library)
		}
		if newest = v[0]; oldest[0] != v[0] {
			oldest = version{v[0]}
		}
	}
	if known && slices.Compare(v[:], oldest[:]) < 0 {
		oldest = version{v[0], v[1]}
	}
	if !isOwn(m, "version.oldest") && oldest != parseVersion(m.Version.Oldest) {
		m.Version.Oldest = fmt.Sprintf("%d.%d", oldest[0], oldest[1])
	}
	if !isOwn(m, "version.newest_major") {
		m.Version.NewestMajor = newest
	}
	if known {
		adoptRoles(m, v[0])
	}
	return m, diagnostics
}

// adoptRoles gives each function the inherited roles of the form that it has in a version.
func adoptRoles(m *model.Manifest, major int) {
	for form, roles := range maps.Clone(m.Roles) {
		name, ok := strings.CutSuffix(form, model.MajorSuffix(major))
		if ok && !isOwn(m, "roles."+form) && !isOwn(m, "roles."+name) && !isOwn(m, "raw_only."+name) {
			m.Roles[name], m.Places["roles."+name] = roles, derived
			delete(m.RawOnly, name)
		}
	}
}
