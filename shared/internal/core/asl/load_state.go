package asl

import (
	"encoding/json"
	"fmt"
	"strings"
)

func loadState(f fields) *state {
	s := &state{}
	kind, ok := f.requiredText("Type")
	if !ok {
		return s
	}
	f.text("Comment")
	f.only("QueryLanguage", "JSONPath")
	switch kind {
	case "Task":
		s.loadStep(f)
		s.loadHandlers(f)
		s.parameters = f.template("Parameters", false)
		s.work = loadTask(f).work
	case "Map":
		s.loadStep(f)
		s.loadHandlers(f)
		s.work = loadMap(f).work
	case "Pass":
		s.loadStep(f)
		s.parameters = f.template("Parameters", false)
		s.work = loadPass(f)
	case "Succeed":
		s.inputPath, s.outputPath = f.path("InputPath"), f.path("OutputPath")
		s.work = passInput
	case "Fail":
		name, _ := f.text("Error")
		cause, _ := f.text("Cause")
		s.work = fail(name, cause)
	default:
		f.refuse("Type", "%q is not supported; only Task, Map, Pass, Succeed and Fail are", kind)
		return s
	}
	f.close()
	return s
}

func (s *state) loadStep(f fields) {
	s.inputPath, s.resultPath, s.outputPath = f.path("InputPath"), f.resultPath(), f.path("OutputPath")
	next, hasNext := f.text("Next")
	end, _ := take[bool](f, "End", "true or false")
	switch {
	case hasNext && end:
		f.refuse("Next", "cannot be used with End")
	case next == "" && !end:
		f.refuse("Next", "is required unless End is true")
	}
	s.next = next
}

func loadTask(f fields) taskState {
	resource, ok := f.requiredText("Resource")
	if ok && f.tasks[resource] == nil {
		f.refuse("Resource", "there is no task for %q", resource)
	}
	return taskState{task: f.tasks[resource], timeout: f.seconds("TimeoutSeconds", 0)}
}

func loadMap(f fields) mapState {
	m := mapState{
		itemsPath:      f.path("ItemsPath"),
		itemSelector:   f.template("ItemSelector", true),
		maxConcurrency: f.count("MaxConcurrency", 0, 0),
	}
	if m.itemsPath.null {
		f.refuse("ItemsPath", "must be a path")
	}
	f.require("ItemProcessor")
	if processor, ok := f.object("ItemProcessor"); ok {
		config, _ := processor.object("ProcessorConfig")
		config.only("Mode", "INLINE")
		config.close()
		m.processor = loadFlow(processor)
	}
	return m
}

func loadPass(f fields) work {
	result, ok := f.unread["Result"]
	if !ok {
		return passInput
	}
	delete(f.unread, "Result")
	return passResult(result)
}

func (s *state) loadHandlers(f fields) {
	eachHandler(f, "Retry", func(h fields, names errorEquals) {
		s.retriers = append(s.retriers, retrier{
			errorEquals: names,
			maxAttempts: h.count("MaxAttempts", 0, 3),
			interval:    h.seconds("IntervalSeconds", 1),
			backoffRate: loadBackoffRate(h),
			maxDelay:    h.seconds("MaxDelaySeconds", maxCount),
		})
	})
	eachHandler(f, "Catch", func(h fields, names errorEquals) {
		next, _ := h.requiredText("Next")
		s.catchers = append(s.catchers, catcher{errorEquals: names, resultPath: h.resultPath(), next: next})
	})
}

func eachHandler(f fields, name string, load func(fields, errorEquals)) {
	list, _ := take[[]any](f, name, "an array")
	for i, value := range list {
		h := f.open(fmt.Sprintf("%s[%d]", name, i), value)
		h.text("Comment")
		load(h, loadErrorEquals(h, i == len(list)-1))
		h.close()
	}
}

func loadErrorEquals(f fields, last bool) errorEquals {
	const field = "ErrorEquals"
	f.require(field)
	list, ok := take[[]any](f, field, "an array")
	if ok && len(list) == 0 {
		f.refuse(field, "must name an error")
	}
	var names errorEquals
	for _, value := range list {
		name, _ := value.(string)
		switch name {
		case "":
			f.refuse(field, "must hold only names")
		case errAll:
			if len(list) > 1 {
				f.refuse(field, "%s must be alone", errAll)
			} else if !last {
				f.refuse(field, "%s must come last", errAll)
			}
		case errTaskFailed, errTimeout, errDataLimit, errResultPath:
		default:
			if strings.HasPrefix(name, "States.") {
				f.refuse(field, "%s cannot be retried or caught here", name)
			}
		}
		names = append(names, name)
	}
	return names
}

func loadBackoffRate(f fields) float64 {
	number, ok := take[json.Number](f, "BackoffRate", "a number")
	if !ok {
		return 2
	}
	rate, err := number.Float64()
	if err != nil || rate < 1 {
		f.refuse("BackoffRate", "must be 1 or more")
	}
	return rate
}
