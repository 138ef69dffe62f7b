package header

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// versionTable maps a function's plain name to the versions that introduced its variants, in rising order.
type versionTable map[string][]int64

// readSince reads the names in the manifest's SinceFile.
func (lib *library) readSince(target model.Target) (versionTable, model.Diagnostics) {
	settings := lib.manifest.Header
	if settings.SinceFile == "" {
		return nil, nil
	}
	groups := strings.NewReplacer(`\{name\}`, `(?P<name>\w+)`, `\{version\}`, `(?P<version>\d{1,18})`)
	pattern, err := regexp.Compile("^" + groups.Replace(regexp.QuoteMeta(settings.SincePattern)) + "$")
	if err != nil || pattern.SubexpIndex("name") < 0 || pattern.SubexpIndex("version") < 0 {
		var diags model.Diagnostics
		diags.Errorf(model.CodeManifest, lib.manifest.Place("header", "since_pattern"), "since_pattern needs {name} and {version}")
		return nil, diags
	}
	file := lib.locate(settings.SinceFile)
	if _, err := os.Stat(file); err != nil {
		var diags model.Diagnostics
		diags.Errorf(model.CodeInput, model.Pos{File: lib.sources[0].Name},
			"cannot find %s, which gives the versions of the functions; add its folder with -I", settings.SinceFile)
		return nil, diags
	}
	unit, diags := lib.config(target, settings.LegacyDefines).Preprocess(cfront.Source{Name: file})
	table := versionTable{}
	for _, token := range unit.Tokens {
		if match := pattern.FindStringSubmatch(token.Text); match != nil {
			name := match[pattern.SubexpIndex("name")]
			version, _ := strconv.ParseInt(match[pattern.SubexpIndex("version")], 10, 64)
			if at, found := slices.BinarySearch(table[name], version); !found {
				table[name] = slices.Insert(table[name], at, version)
			}
		}
	}
	return table, diags
}

// apply pairs each function's variants with its versions. Where their numbers differ it says so, and guesses nothing.
func (table versionTable) apply(api *model.API, suffixes []string) (diags model.Diagnostics) {
	var names []string
	variants, numbers := map[string][]*model.Func{}, map[*model.Func]int{}
	for _, function := range api.Funcs {
		plain, number := model.SplitVariant(function.Name, suffixes)
		if variants[plain] == nil && table[plain] != nil {
			names = append(names, plain)
		}
		variants[plain], numbers[function] = append(variants[plain], function), number
	}
	for _, plain := range names {
		functions, versions := variants[plain], table[plain]
		if len(functions) != len(versions) {
			diags.Add(model.Note, model.CodeInput, functions[0].Pos, plain,
				"%s has %d variants but %d versions, so it is not known when each came", plain, len(functions), len(versions))
			continue
		}
		slices.SortStableFunc(functions, func(a, b *model.Func) int { return numbers[a] - numbers[b] })
		for i, function := range functions {
			function.Since = versions[i]
		}
	}
	return diags
}
