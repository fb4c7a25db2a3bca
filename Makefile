VENV ?= .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(CURDIR)/$(VENV)/Scripts
export PATH := $(BIN);$(PATH)
else
PYTHON ?= python3
BIN := $(CURDIR)/$(VENV)/bin
export PATH := $(BIN):$(PATH)
endif
RUN := "$(BIN)/python" -m
STRICT := --warningiserror --nitpick --keep-going
NOTEBOOKS ?= $(wildcard book/*.ipynb)
WORKERS ?= auto
# The workers fill the cores, so more BLAS threads would only compete with them.
PARALLEL_PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(RUN) pytest -n $(WORKERS)
READY := $(VENV)/ready
COURSE_READY := $(VENV)/course-ready
COURSE_ACTIONS := release collect grade regrade accept extend share merge upload feedback new-set validate

.PHONY: book site slides lecture labels page quick lint test test-unit test-proofs test-slow test-notebooks \
	test-chapters lab notebooks pdf test-site test-course test-packaging bench mark lock $(COURSE_ACTIONS)

book: $(READY)
	rm -rf _build/html _build/.doctrees
	"$(BIN)/jupyter-book" build . --all $(STRICT)

slides: book
	@echo "The decks are in _build/html/slides"

lecture: $(READY)
	@$(RUN) scripts.lectures $(if $(LECTURE),"$$LECTURE")

labels: $(READY)
	@$(RUN) scripts.lectures --labels "$$PAGE"

PAGE_NAME = book/$(basename $(notdir $(PAGE)))

page: $(READY)
	$(if $(wildcard $(PAGE_NAME).ipynb $(PAGE_NAME).md),,$(error name a page of book/, as in: make page PAGE=l2_ball))
	BOOK_PAGE=$(PAGE_NAME) "$(BIN)/jupyter-book" build . --path-output _build/page --quiet $(STRICT)
	@echo "Open _build/page/_build/html/$(PAGE_NAME).html"

test: quick test-notebooks test-chapters test-proofs

quick: $(READY)
	$(MAKE) --no-print-directory --jobs 2 lint test-unit

lint: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	"$(BIN)/lint-imports" --no-cache --no-logo

test-unit: $(READY)
	$(PARALLEL_PYTEST) --dist loadgroup radcore tests $(addprefix --ignore tests/,course packaging pdf site)

test-proofs: $(READY)
	$(PARALLEL_PYTEST) --dist loadgroup tests/proof tests/test_playground.py tests/chapters/test_lectures.py \
		-m 'proofs and not slow'

test-slow: $(READY)
	$(PARALLEL_PYTEST) --dist worksteal tests/proof -m slow

# A notebook's cells must stay on one worker, in order.
test-notebooks: $(READY)
	$(PARALLEL_PYTEST) --dist loadfile $(NOTEBOOKS) $(wildcard course/source)

test-chapters: $(READY)
	$(PARALLEL_PYTEST) --dist worksteal tests/chapters -m chapters

lab: $(READY)
	"$(BIN)/jupyter-trust" $(NOTEBOOKS)
	$(RUN) jupyterlab book --LabApp.extra_labextensions_path="$(CURDIR)/binder/labextensions" $(LAB_OPTIONS)

notebooks: $(READY)
	$(RUN) scripts.refresh_notebooks $(NOTEBOOKS)

# Only chapters that this very command has executed for the website are fresh enough to reuse.
ifneq ($(filter book site slides test-site,$(MAKECMDGOALS)),)
pdf: book
else
pdf: EXECUTE_AFRESH := --all
endif

pdf: $(READY)
	rm -rf _build/latex
	"$(BIN)/jupyter-book" build . --builder latex $(EXECUTE_AFRESH) $(STRICT)
	cd _build/latex && latexmk -pdf -silent -halt-on-error rademacher-complexity.tex
	cp _build/latex/rademacher-complexity.pdf _build/
	$(RUN) pytest tests/pdf -m pdf

# All that is published. The PDF is left out where there is no TeX.
PDF_IF_TEX := $(if $(shell command -v latexmk),pdf)
export BOOK_EXTRAS := $(if $(filter site test-site,$(MAKECMDGOALS)),notebooks $(PDF_IF_TEX))

site: book $(PDF_IF_TEX)
	$(RUN) scripts.playground _build/html
	$(RUN) scripts.portable _build/html
	$(if $(PDF_IF_TEX),cp _build/rademacher-complexity.pdf _build/html/,@echo "No latexmk, so the site has no PDF.")

test-site: site
	$(RUN) pytest tests/site -m site

test-course: $(COURSE_READY)
	$(RUN) pytest tests/course -m course

test-packaging: $(READY)
	$(RUN) pytest tests/packaging -m packaging

bench: $(READY)
	$(RUN) benchmarks.speed

# The shell reads these from its environment, so a file's name may hold any character.
$(COURSE_ACTIONS): $(COURSE_READY)
	$(RUN) scripts.course $@ $(if $(SET),--set "$$SET") $(if $(FROM),--from "$$FROM") \
		$(if $(COLUMN),--column "$$COLUMN") $(if $(filter yes 1,$(SCALE)),--scale) $(if $(JOBS),--jobs "$$JOBS") \
		$(if $(OUT_OF),--out-of "$$OUT_OF") $(if $(PARTS),--parts "$$PARTS") \
		$(if $(STUDENT),--student "$$STUDENT") $(if $(DAYS),--days "$$DAYS")
	$(if $(filter release,$@),$(RUN) scripts.wheel course/release)

mark: $(COURSE_READY)
	cd course && $(RUN) jupyterlab $(LAB_OPTIONS)

LOCK := $(RUN) uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock"

lock: $(READY)
	$(LOCK) --extra lab --extra book --extra dev -o requirements.txt
	$(LOCK) --extra lab -c requirements.txt -o binder/requirements.txt
	$(LOCK) --extra course -c requirements.txt -o course/requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("radcore needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 16) or print("The pinned packages have been tried on Python 3.11 to 3.15 only.")'
	test -x "$(BIN)/pip" || $(PYTHON) -m venv "$(VENV)"
	$(RUN) pip install --quiet -r requirements.txt -e .
	touch $@

$(COURSE_READY): $(READY) course/requirements.txt
	$(RUN) pip install --quiet -r course/requirements.txt
	touch $@
